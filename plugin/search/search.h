/* What soak, sweep and limits share: numbered runs on workers, a journal to resume from, and a
 * shrunk file for each distinct failure.
 *
 *     search = lsk_search_open(&plan, options, error);
 *     lsk_search_run(search, 0, plan.runs, error);
 *     campaign = lsk_search_finish(search, error);
 */
#ifndef LSK_SEARCH_SEARCH_H
#define LSK_SEARCH_SEARCH_H

#include "search/trial.h"
#include "search/workers.h"

struct lsk_progress {
    uint64_t runs;
    uint64_t planned; /* zero if only the clock ends it */
    uint64_t failures;
    uint32_t to_shrink; /* not zero once the runs are over */
};

struct lsk_search_options {
    struct lsk_crew crew;
    const char *folder;
    bool resume;
    uint64_t shard; /* from 1 */
    uint64_t shards;
    gint64 budget_us; /* of wall clock for the runs, and as much again for shrinking; or zero */
    bool fail_fast;
    bool allow_abort;
    bool shrink;

    const char *program; /* as typed, for commands */
    const char *command;
    void (*progress)(const struct lsk_progress *progress); /* may be NULL */
};

/* It must outlive the search. */
struct lsk_plan {
    enum lsk_campaign_kind kind;
    const struct lsk_scenario *scenario;
    const char *method;
    uint64_t runs;       /* over all shards; zero if only the clock ends it */
    const GArray *rules; /* of struct lsk_rule: what `rules_fired` speaks of */
    uint64_t numbering;  /* anything more that decides which run has which number */

    void *context;
    /* The run as it is from power-on. */
    struct lsk_trial *(*trial)(void *context, uint64_t run);
    /* In a worker. */
    void (*perform)(void *context, uint64_t run, struct lsk_result *result);
    /* "seed 17". The caller frees it. */
    char *(*name)(void *context, uint64_t run);
    /* If not NULL, is shown each result, the resumed ones too. */
    void (*note)(void *context, const struct lsk_result *result);
    /* If not NULL, says which numbers are runs. */
    bool (*wants)(void *context, uint64_t run);
};

struct lsk_search;

struct lsk_search *lsk_search_open(const struct lsk_plan *plan,
                                   const struct lsk_search_options *options, GError **error);
void lsk_search_free(struct lsk_search *search);
typedef struct lsk_search lsk_search;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lsk_search, lsk_search_free)

/* Those runs from `first` to before `end` that are this shard's and not yet done. */
bool lsk_search_run(struct lsk_search *search, uint64_t first, uint64_t end, GError **error);
struct lsk_campaign *lsk_search_finish(struct lsk_search *search, GError **error);

/* All three, for all of the plan. */
struct lsk_campaign *lsk_search_whole(const struct lsk_plan *plan,
                                      const struct lsk_search_options *options, GError **error);

/* The searches. Each reads its keys from the scenario's settings. */
struct lsk_campaign *lsk_soak(const struct lsk_scenario *scenario,
                              const struct lsk_search_options *options, GError **error);
struct lsk_campaign *lsk_sweep(const struct lsk_scenario *scenario,
                               const struct lsk_search_options *options, GError **error);
struct lsk_campaign *lsk_limits(const struct lsk_scenario *scenario,
                                const struct lsk_search_options *options, GError **error);
/* Joins the shards in `folders` (of text) into the options' folder. */
struct lsk_campaign *lsk_merge(const GPtrArray *folders, const struct lsk_search_options *options,
                               GError **error);

#endif
