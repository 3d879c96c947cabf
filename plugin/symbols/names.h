/* From a name as typed to the one symbol that it means, and back. */
#ifndef LSK_SYMBOLS_NAMES_H
#define LSK_SYMBOLS_NAMES_H

#include "symbols/table.h"

/* Whether `name` fits any symbol, or several. */
bool lsk_name_is_known(struct lsk_symbols *symbols, const char *name);

/* The shortest name that means `symbol` and no other. The caller frees the text. */
char *lsk_name_of(struct lsk_symbols *symbols, const struct lsk_symbol *symbol);

struct lsk_place lsk_place_of(struct lsk_symbols *symbols, const struct lsk_symbol *symbol);

/* "0x03001234", "0xC000" or "0x02:0xD000". The caller frees the text. */
char *lsk_address_text(enum lsk_platform platform, struct lsk_address address);

#endif
