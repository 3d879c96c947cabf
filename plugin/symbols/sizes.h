/* Sizes for labels, whose files give only where they start. */
#ifndef LSK_SYMBOLS_SIZES_H
#define LSK_SYMBOLS_SIZES_H

#include "symbols/table.h"

/* Sizes every symbol whose extent is not exact. Reorders `symbols->all`. */
void lsk_guess_sizes(struct lsk_symbols *symbols);

/* Another label with as good a claim to the bytes after `symbol`, or NULL. One of the two may head
 * a whole block, and nothing says which, or how long the block is. */
const struct lsk_symbol *lsk_rival_label(const struct lsk_symbols *symbols,
                                         const struct lsk_symbol *symbol);

bool lsk_has_local_labels(const struct lsk_symbols *symbols, const struct lsk_symbol *symbol);
bool lsk_is_end_label(const char *name);

/* One past the last byte of the memory, or bank, that holds `offset`. */
uint32_t lsk_end_of_memory(enum lsk_platform platform, uint32_t offset);
/* Whether `end` lies after `start` in its bank. One past a memory's last byte is in no bank of it.
 */
bool lsk_can_end(enum lsk_platform platform, struct lsk_address start, struct lsk_address end);

#endif
