#include "discover/study.h"

#include "base/quantity.h"
#include "discover/streams.h"

#include <inttypes.h>

enum {
    PAIRS = 3,
    SEEDS_TO_PICK_FROM = 32,
    /* Faults begin this long after the first exchange, and after the menus: the handshake is
     * spared. */
    GRACE = 2 * LSK_CLOCKS_PER_SECOND,
    BETWEEN_STALLS = 3 * LSK_CLOCKS_PER_SECOND / 2,
    BETWEEN_LOSSES = LSK_CLOCKS_PER_SECOND / 3,
    HIGHEST_CHANCE = LSK_CERTAIN / 5,
};

const char *const LSK_STUDY_KEYS[] = {"seed", "boot-skew", "random-from", NULL};

void lsk_set_number(struct lsk_settings *settings, const char *name, uint64_t number) {
    g_autofree char *text = g_strdup_printf("%" PRIu64, number);
    lsk_settings_set(settings, name, text);
}

void lsk_set_time(struct lsk_settings *settings, const char *name, lsk_time time) {
    g_autofree char *text = lsk_format_time(time);
    lsk_settings_set(settings, name, text);
}

void lsk_study_init(struct lsk_study *study, const struct lsk_scenario *scenario,
                    const struct lsk_layout *layout, lsk_time play_from) {
    *study =
        (struct lsk_study){scenario, layout, play_from, g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                           g_ptr_array_new_with_free_func((GDestroyNotify)lsk_recording_free)};
}

void lsk_study_clear(struct lsk_study *study) {
    g_clear_pointer(&study->streams, g_array_unref);
    g_clear_pointer(&study->recordings, g_ptr_array_unref);
}

static bool add(struct lsk_study *study, const struct lsk_settings *settings,
                enum lsk_treatment treatment, const struct lsk_recording *twin, GError **error) {
    struct lsk_recording *recording =
        lsk_recording_new(settings, study->layout, study->streams, error);
    if (recording != NULL) {
        recording->treatment = treatment;
        recording->twin = twin;
        g_ptr_array_add(study->recordings, recording);
    }
    return recording != NULL;
}

bool lsk_study_add_seed(struct lsk_study *study, uint64_t seed, lsk_time length, GError **error) {
    g_autoptr(lsk_settings) settings = lsk_settings_copy(study->scenario->settings);
    lsk_set_number(settings, "seed", seed);
    lsk_set_time(settings, "time", length);
    return add(study, settings, LSK_TREATMENT_CLEAN, NULL, error);
}

/* Frame counters are equal on consoles that start together. So of the seeds open to a pair, the
 * first pair takes the one that most favours p1, and the second the one that most favours p2. */
static uint64_t seed_of_pair(const struct lsk_scenario *scenario, uint32_t pair) {
    const uint64_t first = scenario->seed + (uint64_t)pair * SEEDS_TO_PICK_FROM;
    uint64_t best = first;
    int64_t best_lead = INT64_MIN;
    for (uint64_t step = 0; pair < 2 && step < SEEDS_TO_PICK_FROM; step++) {
        const int64_t lead = (int64_t)lsk_scenario_boot_time(scenario, first + step, 1 - pair) -
                             (int64_t)lsk_scenario_boot_time(scenario, first + step, pair);
        if (lead > best_lead) {
            best = first + step;
            best_lead = lead;
        }
    }
    return best;
}

bool lsk_study_begin(struct lsk_study *study, GError **error) {
    return lsk_study_add_seed(study, seed_of_pair(study->scenario, 0), study->scenario->length,
                              error);
}

static struct lsk_recording *latest(const struct lsk_study *study) {
    return g_ptr_array_index(study->recordings, study->recordings->len - 1);
}

static lsk_time last_boot(const struct lsk_scenario *scenario, uint64_t seed) {
    lsk_time last = 0;
    for (uint32_t player = 0; player < scenario->players; player++) {
        last = lsk_later(last, lsk_scenario_boot_time(scenario, seed, player));
    }
    return last;
}

/* Adds a twin of a run, with the same boot times and the input of another seed. */
static bool add_stranger(struct lsk_study *study, uint64_t seed, const struct lsk_recording *twin,
                         GError **error) {
    g_autoptr(lsk_settings) settings = lsk_settings_copy(twin->settings);
    g_autofree char *boot_times = lsk_scenario_format_boot_times(study->scenario, seed);
    lsk_settings_set(settings, "boot-skew", boot_times);
    lsk_set_number(settings, "seed", seed + PAIRS * SEEDS_TO_PICK_FROM);
    if (!add(study, settings, LSK_TREATMENT_CLEAN, twin, error)) {
        return false;
    }
    latest(study)->other_keys =
        (struct lsk_period){study->play_from + last_boot(study->scenario, seed), LSK_NEVER};
    return true;
}

/* When some sixths of the play are over, from a console's power-on. */
static lsk_time into_play(const struct lsk_study *study, uint64_t seed, uint32_t sixths) {
    const lsk_time end = ((struct lsk_recording *)g_ptr_array_index(study->recordings, 0))->end;
    const lsk_time start = lsk_earlier(study->play_from + last_boot(study->scenario, seed), end);
    const lsk_time time = study->play_from + (end - start) * sixths / 6;
    return time - time % LSK_CLOCKS_PER_FRAME;
}

/* Adds a run in which the players sit out some sixths of the play. With a twin, who sat out a
 * sixth less, they then press the same keys. */
static bool add_latecomer(struct lsk_study *study, uint64_t seed, uint32_t sixths,
                          const struct lsk_recording *twin, GError **error) {
    g_autoptr(lsk_settings) settings = lsk_settings_copy(study->scenario->settings);
    lsk_set_number(settings, "seed", seed);
    lsk_set_time(settings, "random-from", into_play(study, seed, sixths));
    if (!add(study, settings, LSK_TREATMENT_CLEAN, twin, error)) {
        return false;
    }
    if (twin != NULL) {
        const lsk_time boot = last_boot(study->scenario, seed);
        latest(study)->other_keys = (struct lsk_period){boot + into_play(study, seed, sixths - 1),
                                                        boot + into_play(study, seed, sixths)};
    }
    return true;
}

/* The first pair differ as play begins; the second later, past any introduction; the third all
 * along. The first run of the first is there already. */
static bool add_pair(struct lsk_study *study, uint32_t pair, GError **error) {
    const uint64_t seed = seed_of_pair(study->scenario, pair);
    const bool comes_late = pair + 1 < PAIRS && study->scenario->script.random_keys != 0;
    if (pair > 0 &&
        !(comes_late ? add_latecomer(study, seed, 2, NULL, error)
                     : lsk_study_add_seed(study, seed, study->scenario->length, error))) {
        return false;
    }
    const struct lsk_recording *twin =
        pair > 0 ? latest(study) : g_ptr_array_index(study->recordings, 0);
    return comes_late ? add_latecomer(study, seed, 2 * pair + 1, twin, error)
                      : add_stranger(study, seed, twin, error);
}

static char *rule_for(enum lsk_treatment treatment, const struct lsk_traffic *traffic,
                      lsk_time play_from) {
    static const char *const kinds[LSK_TREATMENT_COUNT] = {
        [LSK_TREATMENT_STALLED] = "latency by=250ms",
        [LSK_TREATMENT_DROPPED] = "drop",
        [LSK_TREATMENT_CORRUPTED] = "corrupt",
    };
    g_autofree char *from =
        lsk_format_time(lsk_later(traffic->first + GRACE, play_from + GRACE / 2));
    if (treatment == LSK_TREATMENT_SLOWED) {
        return g_strdup_printf("jitter by=4ms from=%s", from);
    }
    const lsk_time between = treatment == LSK_TREATMENT_STALLED ? BETWEEN_STALLS : BETWEEN_LOSSES;
    const lsk_time interval = lsk_earlier(lsk_traffic_interval(traffic), between);
    g_autofree char *rate = lsk_format_chance(
        (lsk_chance)lsk_earlier(interval * LSK_CERTAIN / between, HIGHEST_CHANCE));
    return g_strdup_printf("%s rate=%s from=%s", kinds[treatment], rate, from);
}

static bool add_treated(struct lsk_study *study, enum lsk_treatment treatment, GError **error) {
    const struct lsk_recording *original = g_ptr_array_index(study->recordings, 0);
    g_autoptr(lsk_settings) settings = lsk_settings_copy(original->settings);
    g_autofree char *rule = rule_for(treatment, &original->traffic, study->play_from);
    lsk_settings_set(settings, "fault", rule);
    return add(study, settings, treatment, original, error);
}

bool lsk_study_complete(struct lsk_study *study, GError **error) {
    if (!add_treated(study, LSK_TREATMENT_STALLED, error)) {
        return false;
    }
    g_array_unref(study->streams);
    study->streams = lsk_find_streams(latest(study));
    for (guint index = 0; index < study->recordings->len; index++) {
        lsk_recording_forget(g_ptr_array_index(study->recordings, index), study->streams);
    }
    bool added = true;
    for (uint32_t pair = 0; added && pair < PAIRS; pair++) {
        added = add_pair(study, pair, error);
    }
    for (enum lsk_treatment treatment = LSK_TREATMENT_SLOWED;
         added && treatment < LSK_TREATMENT_COUNT; treatment++) {
        added = treatment == LSK_TREATMENT_STALLED || add_treated(study, treatment, error);
    }
    return added;
}
