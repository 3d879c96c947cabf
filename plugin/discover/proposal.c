#include "discover/proposal.h"

#include "base/random.h"
#include "discover/audit.h"
#include "discover/naming.h"

#include <string.h>

enum {
    MOST_REFINEMENTS = 6,
    /* Above the seeds of the study, and those that a first soak takes. */
    FIRST_FRESH_SEED = 1000,
    /* A failing seed is recorded for this much longer, to see whether the difference lasts. */
    AFTERMATH = 3 * LSK_CLOCKS_PER_SECOND,
};

void lsk_proposal_free(struct lsk_proposal *proposal) {
    if (proposal != NULL) {
        lsk_settings_free(proposal->settings);
        lsk_settings_free(proposal->setback.settings);
        g_free(proposal->setback.message);
        g_ptr_array_unref(proposal->suspects);
        g_free(proposal);
    }
}

static GArray *candidates(const struct lsk_study *study, const struct lsk_place *tick) {
    if (tick == NULL) {
        return lsk_find_counters(g_ptr_array_index(study->recordings, 0));
    }
    GArray *counters = g_array_new(FALSE, FALSE, sizeof(struct lsk_span));
    for (uint32_t index = 0; index < study->layout->area_count; index++) {
        const struct lsk_area *area = &study->layout->areas[index];
        const uint32_t offset = tick->address.offset - area->address.offset;
        if (offset < area->size && tick->size <= area->size - offset &&
            (tick->address.bank == area->address.bank ||
             MIN(tick->address.bank, area->address.bank) == LSK_BANK_MAPPED)) {
            const struct lsk_span counter = {area->first_cell + offset, tick->size};
            g_array_append_val(counters, counter);
        }
    }
    return counters;
}

static int compare_times(const void *first, const void *second) {
    return *(const lsk_time *)first < *(const lsk_time *)second ? -1 : 1;
}

static bool is_timeout_open(const struct lsk_proposal_options *options) {
    return lsk_settings_get(options->given, "timeout") == NULL;
}

/* Returns the longest that the tick stands still as a matter of course, which is in most clean
 * runs. A stall in a few is the very thing that the user is looking for. */
static lsk_time describe_tick(struct lsk_proposal *proposal, const struct lsk_sharing *sharing,
                              lsk_time timeout) {
    g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(lsk_time));
    uint32_t clean = 0;
    uint32_t stopped = 0;
    for (uint32_t index = 0; index < sharing->recordings; index++) {
        const struct lsk_meetings *meetings = &sharing->meetings[index];
        const bool desynced = lsk_has_recording(sharing->desynced, index);
        enum lsk_verdict *outcome = &proposal->outcomes[meetings->recording->treatment];
        if (desynced) {
            *outcome = LSK_VERDICT_DESYNC;
        } else if (meetings->recording->treatment != LSK_TREATMENT_CLEAN &&
                   meetings->final_pause > sharing->meetings[0].final_pause + timeout) {
            *outcome = LSK_VERDICT_HANG;
        }
        if (meetings->recording->treatment == LSK_TREATMENT_CLEAN && !desynced) {
            clean++;
            stopped += meetings->final_pause > timeout;
            proposal->last_tick =
                lsk_later(proposal->last_tick, meetings->recording->end - meetings->final_pause);
            g_array_append_val(pauses, meetings->longest_pause);
            proposal->widest_gap = lsk_later(proposal->widest_gap, meetings->widest_gap);
            proposal->restarts = proposal->restarts || meetings->restarts > 0;
        }
    }
    proposal->interval = sharing->meetings[0].interval;
    proposal->stops = 2 * stopped > clean;
    g_array_sort(pauses, compare_times);
    return clean > 0 ? g_array_index(pauses, lsk_time, (clean - 1) / 2) : 0;
}

static void copy_checks(struct lsk_settings *settings, const struct lsk_settings *given) {
    for (const struct lsk_key_spec *key = LSK_CHECK_KEYS.keys; key->name != NULL; key++) {
        const struct lsk_setting *setting = NULL;
        const bool wanted =
            strcmp(key->name, "sync") != 0 && !lsk_settings_get(settings, key->name);
        for (guint at = 0; wanted && (setting = lsk_settings_next(given, key->name, &at));) {
            lsk_settings_add(settings, setting);
        }
    }
}

static struct lsk_proposal *draft(const struct lsk_study *study, const struct lsk_choice *choice,
                                  const struct lsk_proposal_options *options) {
    const struct lsk_sharing *sharing = choice->sharing;
    const struct lsk_check_plan *plan = &study->scenario->checks;
    struct lsk_proposal *proposal = g_new0(struct lsk_proposal, 1);
    struct lsk_settings *settings = lsk_settings_copy(study->scenario->settings);
    proposal->settings = settings;
    proposal->suspects = g_ptr_array_new_with_free_func(g_free);
    proposal->driven_by_cable = sharing->driven_by_cable;
    proposal->driven_bytes = choice->driven_bytes;
    lsk_name_suspects(plan->symbols[0], sharing, proposal->suspects);

    lsk_set_time(settings, "time", options->length);
    const lsk_time pause = describe_tick(proposal, sharing, plan->timeout);
    if (2 * pause > plan->timeout && is_timeout_open(options)) {
        proposal->usual_pause = pause;
        lsk_set_time(settings, "timeout",
                     (2 * pause / LSK_CLOCKS_PER_SECOND + 1) * LSK_CLOCKS_PER_SECOND);
    }
    copy_checks(settings, options->given);
    if (options->tick == NULL) {
        g_autofree char *tick = lsk_name_counter(plan->symbols[0], study->layout, sharing->counter);
        lsk_settings_set(settings, "tick", tick);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    proposal->state_bytes = lsk_name_state(plan->symbols[0], choice, names);
    for (guint index = 0; index < names->len; index++) {
        lsk_settings_set(settings, "sync", g_ptr_array_index(names, index));
    }
    return proposal;
}

/* Runs the proposal with the seed and the boot times of a run that came apart in the study. */
static bool audit_desync(struct lsk_proposal *proposal, const struct lsk_sharing *sharing,
                         struct lsk_audit *audit, GError **error) {
    for (uint32_t index = 0; index < sharing->recordings; index++) {
        const struct lsk_recording *recording = sharing->meetings[index].recording;
        if (!lsk_has_recording(sharing->desynced, index) ||
            recording->treatment != LSK_TREATMENT_CLEAN) {
            continue;
        }
        g_autoptr(lsk_settings) settings = lsk_settings_copy(proposal->settings);
        for (const char *const *key = LSK_STUDY_KEYS; *key != NULL; key++) {
            const struct lsk_setting *setting = lsk_settings_get(recording->settings, *key);
            if (setting != NULL) {
                lsk_settings_set(settings, *key, setting->value);
            }
        }
        const uint64_t seed =
            lsk_seed_from_text(lsk_settings_get(recording->settings, "seed")->value);
        if (!lsk_audit(settings, seed, 1, 1, audit, error)) {
            return false;
        }
        if (audit->verdict != LSK_VERDICT_PASS) {
            proposal->setback.settings = g_steal_pointer(&settings);
            return true;
        }
    }
    return true;
}

static bool audit_proposal(struct lsk_proposal *proposal, const struct lsk_sharing *sharing,
                           const struct lsk_proposal_options *options, uint64_t first_seed,
                           struct lsk_audit *audit, GError **error) {
    if (!lsk_audit(proposal->settings, first_seed, options->seeds, options->jobs, audit, error)) {
        return false;
    }
    if (audit->verdict == LSK_VERDICT_HANG && proposal->stops && !proposal->hides_hangs &&
        is_timeout_open(options)) {
        proposal->hides_hangs = true;
        lsk_set_time(proposal->settings, "timeout", options->length);
        return audit_proposal(proposal, sharing, options, first_seed, audit, error);
    }
    proposal->seeds_tried = options->seeds;
    proposal->seeds_passed = audit->passed;
    proposal->ticks_compared = audit->ticks_compared;
    if (audit->verdict != LSK_VERDICT_PASS &&
        proposal->outcomes[LSK_TREATMENT_CLEAN] == LSK_VERDICT_PASS) {
        proposal->setback.settings = lsk_settings_copy(proposal->settings);
    } else if (!audit_desync(proposal, sharing, audit, error)) {
        return false;
    }
    if (audit->verdict != LSK_VERDICT_PASS) {
        if (proposal->setback.settings == NULL) {
            proposal->setback.settings = lsk_settings_copy(proposal->settings);
        }
        proposal->setback.verdict = audit->verdict;
        proposal->setback.message = g_strdup(audit->message);
        lsk_set_number(proposal->setback.settings, "seed", audit->seed);
    }
    return true;
}

static bool is_same(const struct lsk_proposal *proposal, const struct lsk_proposal *other) {
    g_autofree char *first = lsk_settings_to_arguments(proposal->settings);
    g_autofree char *second = lsk_settings_to_arguments(other->settings);
    return strcmp(first, second) == 0;
}

/* A seed that fails joins the study. If that changes nothing, the fault is the game's. */
static struct lsk_proposal *refine(struct lsk_study *study, const GArray *counters,
                                   const struct lsk_proposal_options *options, enum lsk_lack *lack,
                                   GError **error) {
    struct lsk_proposal *proposal = NULL;
    for (uint32_t round = 0; round <= MOST_REFINEMENTS; round++) {
        uint32_t met = 0;
        struct lsk_choice *choice = lsk_choose(study->recordings, counters, &met);
        *lack = met > 0 ? LSK_LACK_STATE : LSK_LACK_COUNTER;
        if (choice == NULL) {
            lsk_proposal_free(proposal);
            return NULL;
        }
        struct lsk_proposal *next = draft(study, choice, options);
        if (proposal != NULL && is_same(proposal, next)) {
            lsk_proposal_free(next);
            lsk_choice_free(choice);
            break;
        }
        lsk_proposal_free(proposal);
        proposal = next;
        proposal->refinements = round;
        struct lsk_audit audit;
        const uint64_t seed = study->scenario->seed + FIRST_FRESH_SEED + round * options->seeds;
        bool sound = audit_proposal(proposal, choice->sharing, options, seed, &audit, error);
        lsk_choice_free(choice);
        const bool goes_on =
            sound && (audit.verdict == LSK_VERDICT_DESYNC || audit.verdict == LSK_VERDICT_HANG) &&
            audit.seed - seed < options->seeds;
        if (!sound ||
            (goes_on && !lsk_study_add_seed(study, audit.seed, audit.end + AFTERMATH, error))) {
            lsk_proposal_free(proposal);
            return NULL;
        }
        if (!goes_on) {
            break;
        }
    }
    return proposal;
}

struct lsk_proposal *lsk_propose(struct lsk_study *study,
                                 const struct lsk_proposal_options *options, enum lsk_lack *lack,
                                 GError **error) {
    g_autoptr(GArray) counters = candidates(study, options->tick);
    *lack = LSK_LACK_COUNTER;
    return counters->len > 0 && lsk_study_complete(study, error)
               ? refine(study, counters, options, lack, error)
               : NULL;
}
