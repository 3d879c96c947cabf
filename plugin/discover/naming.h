/* Cells as a user would write them: by name where the symbols give one, else by address. */
#ifndef LSK_DISCOVER_NAMING_H
#define LSK_DISCOVER_NAMING_H

#include "discover/choice.h"
#include "symbols/symbols.h"

/* The caller frees it. */
char *lsk_name_counter(struct lsk_symbols *symbols, const struct lsk_layout *layout,
                       struct lsk_span counter);

/* Adds WHEREs that cover the state, and returns how many bytes they hold. A variable or a member
 * is named whole if no byte of it differs. */
uint32_t lsk_name_state(struct lsk_symbols *symbols, const struct lsk_choice *choice,
                        GPtrArray *names);

/* Adds a WHERE for each run of cells that are suspect. */
void lsk_name_suspects(struct lsk_symbols *symbols, const struct lsk_sharing *sharing,
                       GPtrArray *names);

#endif
