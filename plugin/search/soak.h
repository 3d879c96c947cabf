/* One scenario under many seeds. */
#ifndef LSK_SEARCH_SOAK_H
#define LSK_SEARCH_SOAK_H

#include "run/run.h"

/* The runs that did not pass, for one cause. */
struct lsk_failure_group {
    enum lsk_verdict verdict;
    char *cause;
    uint64_t count;
    uint64_t first_index;
    uint64_t seed; /* of that run */
    char *message;
};

struct lsk_campaign {
    uint64_t planned;
    uint64_t runs;
    uint64_t verdicts[LSK_VERDICT_COUNT];
    uint64_t digest; /* does not depend on the order in which runs end */
    uint64_t frames;
    uint64_t ticks_compared;
    uint64_t faults[LSK_FAULT_KIND_COUNT];
    GPtrArray *groups; /* of struct lsk_failure_group, by first run */
};

struct lsk_soak_options {
    uint64_t seeds;
    uint32_t jobs;
    void (*progress)(void *context, const struct lsk_campaign *campaign);
    void *context;
};

struct lsk_campaign *lsk_soak(const struct lsk_scenario *scenario,
                              const struct lsk_soak_options *options, GError **error);
void lsk_campaign_free(struct lsk_campaign *campaign);

#endif
