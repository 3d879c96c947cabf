/* Single bytes of the state that come apart for good on a clean cable, though all the rest holds.
 */
#ifndef LSK_DISCOVER_SPLITS_H
#define LSK_DISCOVER_SPLITS_H

#include "discover/sharing.h"

/* Once the state is nominated: sets each cell's `in_step` and `split`, and adds to `desynced`. */
void lsk_find_splits(struct lsk_sharing *sharing);

#endif
