/* The fewest and mildest faults, the fewest presses and the shortest run with the same failure. */
#ifndef LSK_SEARCH_SHRINK_H
#define LSK_SEARCH_SHRINK_H

#include "search/trial.h"

/* `trial` is settled. `result` is its failure, and becomes that of the trial returned, which is
 * NULL if the failure does not come again. The outcome depends on nothing else, unless a `deadline`
 * that is not zero cuts it short. */
struct lsk_trial *lsk_shrink(const struct lsk_trial *trial, gint64 deadline,
                             struct lsk_result *result, bool *finished);

/* The rest is for the files that shrink one thing each. They make candidates from `best`, and a
 * candidate that fails in the same way takes its place. */
struct lsk_shrinker {
    struct lsk_trial *best;
    struct lsk_run *run; /* of `best`, finished, with its ledger */
    enum lsk_verdict verdict;
    const char *cause;
    bool any_member; /* a desync in another member of the same state will do */
    bool at_end;     /* it is a failure to do something by the end of the run */
    /* If set, a candidate must not do worse than `control` without its faults. Less input must not
     * swap the failure for one that the faults have no part in. */
    bool guarded;
    enum lsk_verdict control;
    gint64 deadline;
    uint64_t frames; /* that the candidates have cost */
};

struct lsk_trial *lsk_shrinker_candidate(const struct lsk_shrinker *shrinker);
/* Takes the candidate over. True if it is now the best. */
bool lsk_shrinker_try(struct lsk_shrinker *shrinker, struct lsk_trial *candidate);
/* Removes from one of a trial's arrays, at `first` and after, what the failure does not need.
 * Unless it is `thorough`, it gives up early on long runs. */
void lsk_shrinker_thin(struct lsk_shrinker *shrinker, GArray *(*list)(struct lsk_trial *trial),
                       guint first, bool thorough);
/* A finished run of the trial. The observer may be NULL. */
struct lsk_run *lsk_shrinker_play(const struct lsk_trial *trial, struct lsk_run_options options,
                                  const struct lsk_link_observer *observer);

void lsk_shrink_fault_count(struct lsk_shrinker *shrinker);
void lsk_shrink_steady_faults(struct lsk_shrinker *shrinker);
void lsk_shrink_fault_strength(struct lsk_shrinker *shrinker);
void lsk_shrink_boot_times(struct lsk_shrinker *shrinker);
void lsk_shrink_input(struct lsk_shrinker *shrinker);

#endif
