/* One scenario under many seeds: as it is, or as a swarm. */
#ifndef LSK_SEARCH_SOAK_H
#define LSK_SEARCH_SOAK_H

#include "search/trial.h"

enum {
    LSK_DEFAULT_SEEDS = 100,
};

struct lsk_seeds {
    const struct lsk_scenario *scenario;
    uint64_t count;
    lsk_time shortest;
    GArray *bounds;      /* NULL unless it is a swarm */
    const GArray *rules; /* those, or else the scenario's */
};

/* The count is zero if the scenario does not say. */
bool lsk_seeds_init(struct lsk_seeds *seeds, const struct lsk_scenario *scenario, GError **error);
void lsk_seeds_clear(struct lsk_seeds *seeds);
typedef struct lsk_seeds lsk_seeds;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lsk_seeds, lsk_seeds_clear)

void lsk_seeds_play(const struct lsk_seeds *seeds, uint64_t run, struct lsk_result *result);

#endif
