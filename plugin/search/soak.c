#include "search/soak.h"

#include "search/search.h"
#include "search/swarm.h"

#include <inttypes.h>

enum {
    MOST_RULES_NAMED = 20,
};

bool lsk_seeds_init(struct lsk_seeds *seeds, const struct lsk_scenario *scenario, GError **error) {
    const struct lsk_settings *settings = scenario->settings;
    const bool swarms = lsk_settings_get(settings, "swarm") != NULL
                            ? lsk_settings_is_on(settings, "swarm")
                            : lsk_settings_get(settings, "survive") != NULL;
    *seeds = (struct lsk_seeds){scenario, 0, scenario->length, NULL, scenario->rules};
    if (!lsk_scenario_read_time(scenario, "shortest", &seeds->shortest, error)) {
        return false;
    }
    /* A `reach` has been promised the whole time. */
    const bool varies = swarms && lsk_settings_get(settings, "reach") == NULL;
    seeds->shortest = varies ? lsk_earlier(seeds->shortest, scenario->length) : scenario->length;
    if (swarms && (seeds->rules = seeds->bounds = lsk_swarm_bounds(scenario, error)) == NULL) {
        return false;
    }
    return lsk_settings_count(settings, "seeds", 1, UINT32_MAX, &seeds->count, error);
}

void lsk_seeds_clear(struct lsk_seeds *seeds) {
    g_clear_pointer(&seeds->bounds, g_array_unref);
}

static struct lsk_trial *trial_for(void *context, uint64_t run) {
    const struct lsk_seeds *seeds = context;
    const uint64_t seed = seeds->scenario->seed + run;
    return seeds->bounds != NULL
               ? lsk_swarm_trial(seeds->scenario, seeds->bounds, seeds->shortest, seed)
               : lsk_trial_new(seeds->scenario, seed);
}

void lsk_seeds_play(const struct lsk_seeds *seeds, uint64_t run, struct lsk_result *result) {
    g_autoptr(lsk_trial) trial = trial_for((void *)seeds, run);
    lsk_trial_play(trial, result);
    if (seeds->bounds != NULL) {
        result->rules_fired =
            lsk_swarm_bounds_fired(seeds->bounds, result->seed, result->rules_fired);
    }
}

static void perform(void *context, uint64_t run, struct lsk_result *result) {
    lsk_seeds_play(context, run, result);
}

static char *name_for(void *context, uint64_t run) {
    return g_strdup_printf("seed %" PRIu64,
                           ((const struct lsk_seeds *)context)->scenario->seed + run);
}

static char *describe(const struct lsk_seeds *seeds) {
    const GArray *rules = seeds->rules;
    GString *text = g_string_new(NULL);
    const bool is_one = seeds->count == 1;
    g_string_printf(text, "%s %" PRIu64 ", ", is_one ? "Seed" : "Seeds from",
                    seeds->scenario->seed);
    if (seeds->shortest < seeds->scenario->length) {
        g_string_append_printf(text, "%.4g to ", lsk_seconds(seeds->shortest));
    }
    g_string_append_printf(text, "%.4g s%s, with %s", lsk_seconds(seeds->scenario->length),
                           is_one ? "" : " each",
                           rules->len == 0         ? "no faults"
                           : seeds->bounds != NULL ? "a mix of up to "
                                                   : "");
    for (guint index = 0; index < MIN(rules->len, MOST_RULES_NAMED); index++) {
        g_autofree char *rule = lsk_rule_format(&g_array_index(rules, struct lsk_rule, index));
        g_string_append_printf(text, "%s%s", index > 0 ? "; " : "", rule);
    }
    g_string_append(text, rules->len > MOST_RULES_NAMED ? "; and more" : "");
    return g_string_free(text, FALSE);
}

struct lsk_campaign *lsk_soak(const struct lsk_scenario *scenario,
                              const struct lsk_search_options *options, GError **error) {
    g_auto(lsk_seeds) seeds = {0};
    if (!lsk_seeds_init(&seeds, scenario, error)) {
        return NULL;
    }
    g_autofree char *method = describe(&seeds);
    const struct lsk_plan plan = {
        .kind = LSK_CAMPAIGN_SOAK,
        .scenario = scenario,
        .method = method,
        .runs = seeds.count != 0 || options->budget_us != 0 ? seeds.count : LSK_DEFAULT_SEEDS,
        .rules = seeds.rules,
        .context = &seeds,
        .trial = trial_for,
        .perform = perform,
        .name = name_for,
    };
    return lsk_search_whole(&plan, options, error);
}
