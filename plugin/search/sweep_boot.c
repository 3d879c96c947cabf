/* The second console's power-on, stepped across a frame or the scenario's range. The runs share no
 * past, so each is whole. */
#include "search/sweep.h"

enum {
    DEFAULT_CASES = 128,
};

struct sweep {
    const struct lsk_scenario *scenario;
    lsk_time first;
    lsk_time step;
};

static lsk_time skew_of(const struct sweep *sweep, uint64_t run) {
    return sweep->first + run * sweep->step;
}

static struct lsk_trial *trial_for(void *context, uint64_t run) {
    const struct sweep *sweep = context;
    struct lsk_trial *trial = lsk_trial_new(sweep->scenario, sweep->scenario->seed);
    lsk_trial_set_boot_time(trial, 0, 0);
    lsk_trial_set_boot_time(trial, 1, skew_of(sweep, run));
    return trial;
}

static void perform(void *context, uint64_t run, struct lsk_result *result) {
    g_autoptr(lsk_trial) trial = trial_for(context, run);
    lsk_trial_play(trial, result);
    result->time = skew_of(context, run);
}

static char *name_for(void *context, uint64_t run) {
    g_autofree char *skew = lsk_format_time(skew_of(context, run));
    return g_strconcat("skew ", skew, NULL);
}

struct lsk_campaign *lsk_sweep_boot_skew(const struct lsk_scenario *scenario,
                                         const struct lsk_search_options *options, GError **error) {
    static const char *const foreign[] = {"transfers", "every", "horizon"};
    for (size_t index = 0; index < G_N_ELEMENTS(foreign); index++) {
        if (lsk_settings_get(scenario->settings, foreign[index]) != NULL) {
            lsk_fail(error,
                     "--%s is for faults at transfers. Give --boot-skew 0..2f and --skew-step",
                     foreign[index]);
            return NULL;
        }
    }
    const struct lsk_boot_skew *skew = &scenario->boot_skew;
    const bool has_range = lsk_settings_get(scenario->settings, "boot-skew") != NULL &&
                           skew->latest[1] > skew->earliest[1];
    const lsk_time range = has_range ? skew->latest[1] - skew->earliest[1] : LSK_CLOCKS_PER_FRAME;
    struct sweep sweep = {scenario, has_range ? skew->earliest[1] : 0,
                          (range + DEFAULT_CASES - 1) / DEFAULT_CASES};
    if (!lsk_scenario_read_time(scenario, "skew-step", &sweep.step, error)) {
        return NULL;
    }
    g_autofree char *method =
        g_strdup_printf("p2 switched on %.4g to %.4g ms after p1, in steps of %.4g ms",
                        1000 * lsk_seconds(sweep.first), 1000 * lsk_seconds(sweep.first + range),
                        1000 * lsk_seconds(sweep.step));
    const struct lsk_plan plan = {
        .kind = LSK_CAMPAIGN_SWEEP,
        .scenario = scenario,
        .method = method,
        .runs = (range + sweep.step - 1) / sweep.step,
        .rules = scenario->rules,
        .context = &sweep,
        .trial = trial_for,
        .perform = perform,
        .name = name_for,
    };
    return lsk_search_whole(&plan, options, error);
}
