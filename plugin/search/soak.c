#include "search/soak.h"

#include "base/random.h"
#include "search/workers.h"

#include <string.h>

enum {
    TEXT_BYTES = 512,
};

struct result {
    enum lsk_verdict verdict;
    uint64_t digest;
    uint64_t frames;
    uint64_t ticks_compared;
    uint64_t faults[LSK_FAULT_KIND_COUNT];
    char cause[TEXT_BYTES];
    char message[TEXT_BYTES];
};

struct soak {
    const struct lsk_scenario *scenario;
    const struct lsk_soak_options *options;
    struct lsk_campaign *campaign;
};

static void perform(void *context, uint64_t index, void *bytes) {
    const struct lsk_scenario *scenario = ((const struct soak *)context)->scenario;
    g_autoptr(lsk_run) run =
        lsk_run_whole(scenario, &(struct lsk_run_options){.seed = scenario->seed + index});
    struct result *result = bytes;
    result->verdict = run->verdict;
    result->digest = run->digest;
    result->frames = run->frames;
    result->ticks_compared = run->findings.ticks_compared;
    memcpy(result->faults, run->rig->link->faults.ledger.counts, sizeof result->faults);
    g_strlcpy(result->message, lsk_run_message(run), TEXT_BYTES);
    g_strlcpy(result->cause,
              lsk_verdict_is_failure(run->verdict) ? run->findings.failure.cause : result->message,
              TEXT_BYTES);
}

static struct lsk_failure_group *group_for(GPtrArray *groups, const struct result *result) {
    for (guint index = 0; index < groups->len; index++) {
        struct lsk_failure_group *group = g_ptr_array_index(groups, index);
        if (group->verdict == result->verdict && strcmp(group->cause, result->cause) == 0) {
            return group;
        }
    }
    struct lsk_failure_group *group = g_new0(struct lsk_failure_group, 1);
    group->verdict = result->verdict;
    group->cause = g_strdup(result->cause);
    group->first_index = UINT64_MAX;
    g_ptr_array_add(groups, group);
    return group;
}

static void collect(void *context, uint64_t index, const void *bytes) {
    const struct soak *soak = context;
    const struct result *result = bytes;
    struct lsk_campaign *campaign = soak->campaign;
    const uint64_t seed = soak->scenario->seed + index;
    campaign->runs++;
    campaign->verdicts[result->verdict]++;
    campaign->digest += lsk_random(result->digest, result->verdict, seed, 0);
    campaign->frames += result->frames;
    campaign->ticks_compared += result->ticks_compared;
    for (uint32_t kind = 0; kind < LSK_FAULT_KIND_COUNT; kind++) {
        campaign->faults[kind] += result->faults[kind];
    }
    if (result->verdict != LSK_VERDICT_PASS) {
        struct lsk_failure_group *group = group_for(campaign->groups, result);
        group->count++;
        if (index < group->first_index) {
            group->first_index = index;
            group->seed = seed;
            g_free(group->message);
            group->message = g_strdup(result->message);
        }
    }
    if (soak->options->progress != NULL) {
        soak->options->progress(soak->options->context, campaign);
    }
}

static void free_group(gpointer data) {
    struct lsk_failure_group *group = data;
    g_free(group->cause);
    g_free(group->message);
    g_free(group);
}

static gint compare_groups(gconstpointer first, gconstpointer second) {
    const struct lsk_failure_group *left = *(struct lsk_failure_group *const *)first;
    const struct lsk_failure_group *right = *(struct lsk_failure_group *const *)second;
    return left->first_index < right->first_index ? -1 : 1;
}

struct lsk_campaign *lsk_soak(const struct lsk_scenario *scenario,
                              const struct lsk_soak_options *options, GError **error) {
    struct lsk_campaign *campaign = g_new0(struct lsk_campaign, 1);
    campaign->planned = options->seeds;
    campaign->groups = g_ptr_array_new_with_free_func(free_group);
    struct soak soak = {scenario, options, campaign};
    const struct lsk_work work = {options->seeds, options->jobs, sizeof(struct result),
                                  &soak,          perform,       collect};
    if (!lsk_work_run(&work, error)) {
        lsk_campaign_free(campaign);
        return NULL;
    }
    g_ptr_array_sort(campaign->groups, compare_groups);
    return campaign;
}

void lsk_campaign_free(struct lsk_campaign *campaign) {
    g_ptr_array_unref(campaign->groups);
    g_free(campaign);
}
