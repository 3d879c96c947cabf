/* Names for a ROM's memory and code, from the files that its toolchain wrote.
 *
 *     struct lsk_symbols *symbols = lsk_symbols_open("game.gba", NULL, LSK_PLATFORM_GBA, &error);
 *     struct lsk_place place;
 *     lsk_symbols_resolve(symbols, "game.fighters[1].hp", &place, &error);
 *
 * Places borrow from the table, and live as long as it does. One thread at a time. */
#ifndef LSK_SCENARIO_SYMBOLS_SYMBOLS_H
#define LSK_SCENARIO_SYMBOLS_SYMBOLS_H

#include "base/error.h"
#include "base/platform.h"

struct lsk_symbols;
struct lsk_type;

enum {
    LSK_MAX_INDIRECTIONS = 4,
};

/* What a WHERE names. With no indirections it is `size` bytes at `address`. Otherwise `address`
 * holds a pointer: follow it and add `offsets[0]`, and so on for each indirection. */
struct lsk_place {
    struct lsk_address address;
    uint32_t size;
    uint32_t indirections;
    uint32_t offsets[LSK_MAX_INDIRECTIONS];
    uint8_t bit_offset; /* a bit field's place in its `size` bytes, read as little-endian */
    uint8_t bit_count;  /* zero unless it is a bit field */
    bool is_function;   /* then `address` is its first instruction, with no Thumb bit */
    const struct lsk_type *type; /* NULL when the symbol files have no types */
};

/* One scalar inside a place. A place with no type has a field for each byte. */
struct lsk_field {
    char *name;      /* whole, as a user would type it: "game.fighters[1].hp" */
    uint32_t offset; /* from the start of the place */
    uint32_t size;
    uint8_t bit_offset;
    uint8_t bit_count;
    const struct lsk_type *type;
};

/* Reads `symbols_path`, or if that is NULL the symbol files beside the ROM. Finding none is no
 * error: the table then resolves addresses only. */
struct lsk_symbols *lsk_symbols_open(const char *rom_path, const char *symbols_path,
                                     enum lsk_platform platform, GError **error);
void lsk_symbols_free(struct lsk_symbols *symbols);

/* WHERE is a symbol, a member (`game.fighters[1].hp`, `link->state`) or `0xADDR:BYTES`. A name
 * takes `:BYTES` too. */
bool lsk_symbols_resolve(struct lsk_symbols *symbols, const char *where, struct lsk_place *place,
                         GError **error);

/* An array of struct lsk_field in address order, which owns the names. Padding is in no field. */
GArray *lsk_place_fields(const struct lsk_place *place, const char *where);

/* A field's value as source code would show it: "40", "-3", "PHASE_FIGHT", "0x03001234".
 * `bytes` are those of the whole place. The caller frees the text. */
char *lsk_field_format(const struct lsk_field *field, const uint8_t *bytes);

/* "wait_for_peer (link.c:42)", "WaitForPeer+0x12" or "0x08001234". The caller frees the text. */
char *lsk_symbols_describe_code(struct lsk_symbols *symbols, struct lsk_address address);

#endif
