/* A GBA program's .sym, as no$gba reads it, and as armips and nm write it:
 *
 *     08000124 main               08000124 .thumb      a directive, which names nothing
 *     08000124 main,0000003C      03000000 00000040 B game */
#include "symbols/text.h"

#include <string.h>

enum {
    NUMBER_DIGITS = 8,
};

static bool scan_word(const char **cursor, uint32_t *value) {
    const char *end = *cursor;
    if (!lsk_scan_number(&end, 16, value) || end - *cursor != NUMBER_DIGITS ||
        !lsk_skip_spaces(&end)) {
        *value = 0;
        return false;
    }
    *cursor = end;
    return true;
}

/* nm's letter for the kind of symbol. */
static void skip_letter(const char **cursor) {
    const char *end = *cursor + 1;
    if (g_ascii_isalpha(**cursor) && lsk_skip_spaces(&end)) {
        *cursor = end;
    }
}

static bool read_line(struct lsk_symbols *symbols, const char *line) {
    struct lsk_symbol symbol = {.address.bank = LSK_BANK_MAPPED, .is_global = true};
    if (!scan_word(&line, &symbol.address.offset)) {
        return false;
    }
    skip_letter(&line);
    scan_word(&line, &symbol.size);
    skip_letter(&line);
    g_autofree char *name = g_strndup(line, strcspn(line, ", \t"));
    line += strlen(name);
    if (lsk_skip(&line, ",") && !lsk_scan_number(&line, 16, &symbol.size)) {
        return false;
    }
    if (name[0] && !strchr(".$", name[0]) && symbol.address.offset >= LSK_GBA_WORK_RAM &&
        symbol.address.offset < LSK_GBA_MEMORY_END) {
        symbol.name = name;
        symbol.extent = symbol.size ? LSK_EXTENT_EXACT : LSK_EXTENT_OPEN;
        symbol.is_code =
            symbol.address.offset >= LSK_GBA_CARTRIDGE && symbol.address.offset < LSK_GBA_SAVE;
        symbol.address.offset &= ~(uint32_t)symbol.is_code;
        lsk_table_add(symbols, symbol);
    }
    return true;
}

bool lsk_read_nocash_sym(struct lsk_symbols *symbols, struct lsk_text *text, GError **error) {
    return lsk_read_sym_lines(symbols, text, read_line, "03000000 name", error);
}
