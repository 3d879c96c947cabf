#include "search/shrink.h"

#include "search/workers.h"

#include <string.h>

enum {
    /* Left after the failure, so that it still comes if a change delays it a little. */
    SLACK_FRAMES = 60,
    MOST_THINNING_TRIES = 100,
    MOST_THINNING_FRAMES = 50000,
};

static struct lsk_run *play_to_end(const struct lsk_trial *trial, struct lsk_run_options options,
                                   const struct lsk_link_observer *observer) {
    options.seed = trial->scenario.seed;
    options.trusts_state = true;
    struct lsk_run *run = lsk_run_new(&trial->scenario, &options);
    if (observer != NULL) {
        lsk_link_observe(run->rig->link, observer);
    }
    while (lsk_run_step(run)) {
        lsk_work_beat(run->frames);
    }
    return run;
}

struct lsk_run *lsk_shrinker_play(const struct lsk_trial *trial, struct lsk_run_options options,
                                  const struct lsk_link_observer *observer) {
    struct lsk_run *run = play_to_end(trial, options, observer);
    lsk_run_finish(run);
    return run;
}

struct lsk_trial *lsk_shrinker_candidate(const struct lsk_shrinker *shrinker) {
    return lsk_trial_new(&shrinker->best->scenario, shrinker->best->scenario.seed);
}

static bool is_late(const struct lsk_shrinker *shrinker) {
    return shrinker->deadline != 0 && g_get_monotonic_time() >= shrinker->deadline;
}

static bool fails_alike(const struct lsk_shrinker *shrinker, const struct lsk_run *run) {
    struct lsk_result result;
    lsk_result_read_run(&result, run);
    g_autofree char *wanted = lsk_cause_family(shrinker->verdict, shrinker->cause);
    g_autofree char *found = lsk_cause_family(result.verdict, result.cause);
    return strcmp(wanted, found) == 0 &&
           (shrinker->any_member || strcmp(shrinker->cause, result.cause) == 0);
}

static enum lsk_verdict verdict_without_faults(const struct lsk_trial *trial) {
    g_autoptr(lsk_trial) control = lsk_trial_new(&trial->scenario, trial->scenario.seed);
    g_array_set_size(control->scenario.rules, 0);
    g_autoptr(lsk_run) run = lsk_shrinker_play(control, (struct lsk_run_options){0}, NULL);
    return run->verdict;
}

static bool satisfies_guard(const struct lsk_shrinker *shrinker, const struct lsk_trial *trial) {
    const enum lsk_verdict verdict =
        shrinker->guarded ? verdict_without_faults(trial) : LSK_VERDICT_PASS;
    return verdict == LSK_VERDICT_PASS || verdict == shrinker->control;
}

bool lsk_shrinker_try(struct lsk_shrinker *shrinker, struct lsk_trial *candidate) {
    g_autoptr(lsk_trial) trial = candidate;
    if (shrinker->best != NULL &&
        (is_late(shrinker) || trial->scenario.rules->len > LSK_MAX_RULES)) {
        return false;
    }
    g_autoptr(lsk_run) run =
        play_to_end(trial, (struct lsk_run_options){.keep_ledger = true}, NULL);
    const bool at_end = run->findings.failure.verdict == LSK_VERDICT_PASS;
    lsk_run_finish(run);
    shrinker->frames += run->frames;
    if (!fails_alike(shrinker, run) || !satisfies_guard(shrinker, trial)) {
        return false;
    }
    g_clear_pointer(&shrinker->run, lsk_run_free);
    g_clear_pointer(&shrinker->best, lsk_trial_free);
    trial->scenario.length =
        lsk_earlier(trial->scenario.length, (run->frames + SLACK_FRAMES) * LSK_CLOCKS_PER_FRAME);
    shrinker->at_end = at_end;
    shrinker->best = g_steal_pointer(&trial);
    shrinker->run = g_steal_pointer(&run);
    return true;
}

/* Takes out halves, then quarters, down to single ones. From the front, since what matters is
 * mostly close to the failure. */
void lsk_shrinker_thin(struct lsk_shrinker *shrinker, GArray *(*list)(struct lsk_trial *trial),
                       guint first, bool thorough) {
    const uint64_t last_frame = thorough ? UINT64_MAX : shrinker->frames + MOST_THINNING_FRAMES;
    uint32_t tries = 0;
    for (guint size = (list(shrinker->best)->len - first + 1) / 2; size > 0;) {
        bool removed = false;
        for (guint at = first; at < list(shrinker->best)->len;) {
            if (tries++ == MOST_THINNING_TRIES || shrinker->frames > last_frame) {
                return;
            }
            struct lsk_trial *candidate = lsk_shrinker_candidate(shrinker);
            g_array_remove_range(list(candidate), at, MIN(size, list(candidate)->len - at));
            const bool taken = lsk_shrinker_try(shrinker, candidate);
            removed |= taken;
            at += taken ? 0 : size;
            if (taken && list(shrinker->best)->len - first <= size) {
                break;
            }
        }
        const guint left = list(shrinker->best)->len - first;
        size = size > 1 ? (MIN(size, left) + 1) / 2 : removed && left > 0;
    }
}

/* With all the time that the first run had, since a game's own bug may show later without them. */
static void try_without_faults(struct lsk_shrinker *shrinker, lsk_time length) {
    if (shrinker->best->scenario.rules->len > 0) {
        struct lsk_trial *candidate = lsk_shrinker_candidate(shrinker);
        g_array_set_size(candidate->scenario.rules, 0);
        candidate->scenario.length = length;
        shrinker->any_member = true;
        shrinker->any_member = lsk_shrinker_try(shrinker, candidate);
    }
}

struct lsk_trial *lsk_shrink(const struct lsk_trial *trial, gint64 deadline,
                             struct lsk_result *result, bool *finished) {
    g_autofree char *cause = g_strdup(result->cause);
    struct lsk_shrinker shrinker = {
        .verdict = result->verdict, .cause = cause, .deadline = deadline};
    if (!lsk_shrinker_try(&shrinker, lsk_trial_new(&trial->scenario, trial->scenario.seed))) {
        return NULL;
    }
    try_without_faults(&shrinker, trial->scenario.length);
    lsk_shrink_fault_count(&shrinker);
    shrinker.any_member = true;
    /* Any game fails to get somewhere once its input is gone. */
    if (!shrinker.at_end) {
        shrinker.guarded = shrinker.best->scenario.rules->len > 0;
        shrinker.control = shrinker.guarded ? verdict_without_faults(shrinker.best) : 0;
        lsk_shrink_input(&shrinker);
        lsk_shrink_boot_times(&shrinker);
        shrinker.guarded = false;
    }
    lsk_shrink_fault_count(&shrinker);
    lsk_shrink_steady_faults(&shrinker);
    lsk_shrink_fault_strength(&shrinker);

    shrinker.best->cut_short = shrinker.best->scenario.length < trial->scenario.length;
    *finished = !is_late(&shrinker);
    lsk_result_read_run(result, shrinker.run);
    lsk_run_free(shrinker.run);
    return shrinker.best;
}
