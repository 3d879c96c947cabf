/* Each seed picks which faults are on, how hard and when. A run with all faults at once hides the
 * bugs that need a quiet stretch to reach, so most runs have only a few. */
#ifndef LSK_SEARCH_SWARM_H
#define LSK_SEARCH_SWARM_H

#include "search/trial.h"

/* The rules that a swarm stays within: the scenario's, and a default for each other kind that
 * `survive` names. With neither, a default mix. */
GArray *lsk_swarm_bounds(const struct lsk_scenario *scenario, GError **error);

/* It lasts from `shortest` up to the scenario's length. */
struct lsk_trial *lsk_swarm_trial(const struct lsk_scenario *scenario, const GArray *bounds,
                                  lsk_time shortest, uint64_t seed);
/* Turns the `rules_fired` of that trial's result into bits for the bounds. */
uint64_t lsk_swarm_bounds_fired(const GArray *bounds, uint64_t seed, uint64_t rules_fired);

#endif
