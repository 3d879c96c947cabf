/* The counter that serves best as the tick, and the state to compare at it. */
#ifndef LSK_DISCOVER_CHOICE_H
#define LSK_DISCOVER_CHOICE_H

#include "discover/clusters.h"

struct lsk_choice {
    struct lsk_sharing *sharing;
    GArray *state; /* of struct lsk_cluster, in address order; never empty */
    uint32_t driven_bytes;
    struct lsk_activity activity; /* of those bytes */
    bool lies_with_state;         /* the counter is in it or beside it */
    uint64_t evidence;            /* changes on which all consoles agreed, of any driven cells */
};

/* `counters` are of struct lsk_span. NULL if none has any state. `*met` is how many of them the
 * consoles count together. */
struct lsk_choice *lsk_choose(const GPtrArray *recordings, const GArray *counters, uint32_t *met);
void lsk_choice_free(struct lsk_choice *choice);

#endif
