/* What the parts of the symbol table share about places. */
#ifndef LSK_SYMBOLS_PLACE_H
#define LSK_SYMBOLS_PLACE_H

#include "symbols/table.h"

/* Makes `place` the `size` bytes that lie `offset` into it. `type` may be NULL. */
void lsk_place_narrow(struct lsk_place *place, uint32_t offset, uint32_t size,
                      const struct lsk_type *type);

/* How many bytes a member touches. */
uint32_t lsk_member_size(const struct lsk_member *member);

/* The fields of a place that overlap bytes `first` to `last` of it. */
GArray *lsk_place_fields_within(const struct lsk_place *place, const char *where, uint32_t first,
                                uint32_t last);

/* The length of a WHERE without its `:BYTES`. */
size_t lsk_where_stem(const char *where);

#endif
