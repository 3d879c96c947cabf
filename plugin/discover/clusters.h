/* The part of what is equal that is safe to compare.
 *
 * Sprites, text and sound follow the state and are mostly equal too, until one console skips a
 * frame. What tells them from the state is when they are written: a step is the same code on every
 * console, so its stores come the same number of cycles before the tick on each. */
#ifndef LSK_DISCOVER_CLUSTERS_H
#define LSK_DISCOVER_CLUSTERS_H

#include "discover/sharing.h"

/* Changing cells that nothing but a few constants part. */
struct lsk_cluster {
    struct lsk_span span;
    uint32_t driven_bytes;
    struct lsk_activity activity; /* of those */
    bool by_tick;                 /* it holds the counter, or nearly */
    bool locked;                  /* it is written with the tick */
};

/* An array of struct lsk_cluster. `*evidence` counts the changes of driven cells
 * on which all consoles agreed, those of the clusters left out included. */
GArray *lsk_select_clusters(const struct lsk_sharing *sharing, uint64_t *evidence);
/* Adds the state that the keys were not seen to drive, and puts the spans in address order. Only
 * the spans mean anything after that. */
void lsk_complete_clusters(GArray *clusters, const struct lsk_sharing *sharing);

#endif
