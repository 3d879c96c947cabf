#include "discover/audit.h"

#include "run/run.h"
#include "search/workers.h"

struct auditor {
    const struct lsk_scenario *scenario;
    uint64_t first_seed;
    uint64_t seeds;
    uint64_t started;
    uint64_t first_failed; /* an index */
    struct lsk_audit *audit;
};

static bool next(void *context, uint64_t *index) {
    struct auditor *auditor = context;
    *index = auditor->started++;
    return *index < auditor->seeds;
}

static json_object *perform(void *context, uint64_t index) {
    const struct auditor *auditor = context;
    g_autoptr(lsk_run) run = lsk_run_new(
        auditor->scenario, &(struct lsk_run_options){.seed = auditor->first_seed + index});
    while (lsk_run_step(run)) {
        lsk_work_beat(run->frames);
    }
    json_object *record = json_object_new_object();
    lsk_record_set_number(record, "verdict", lsk_run_finish(run));
    lsk_record_set_number(record, "ticks", run->findings.ticks_compared);
    lsk_record_set_number(record, "end", run->rig->link->barrier);
    lsk_record_set_text(record, "message", lsk_run_message(run));
    return record;
}

static bool collect(void *context, uint64_t index, json_object *record, const char *loss,
                    GError **error) {
    struct auditor *auditor = context;
    struct lsk_audit *audit = auditor->audit;
    const uint64_t seed = auditor->first_seed + index;
    if (record == NULL) {
        return lsk_fail(error, "seed %" G_GUINT64_FORMAT ": %s", seed, loss);
    }
    const enum lsk_verdict verdict = (enum lsk_verdict)lsk_record_number(record, "verdict");
    audit->passed += verdict == LSK_VERDICT_PASS;
    audit->ticks_compared += lsk_record_number(record, "ticks");
    if (verdict != LSK_VERDICT_PASS && index < auditor->first_failed) {
        auditor->first_failed = index;
        audit->verdict = verdict;
        audit->seed = seed;
        audit->end = lsk_record_number(record, "end");
        g_strlcpy(audit->message, lsk_record_text(record, "message"), sizeof audit->message);
    }
    return true;
}

bool lsk_audit(const struct lsk_settings *settings, uint64_t first_seed, uint64_t seeds,
               uint32_t jobs, struct lsk_audit *audit, GError **error) {
    g_autoptr(lsk_scenario) scenario = lsk_scenario_new(settings, error);
    *audit = (struct lsk_audit){.verdict = LSK_VERDICT_PASS};
    struct auditor auditor = {scenario, first_seed, seeds, 0, UINT64_MAX, audit};
    const struct lsk_work work = {
        .crew = {.jobs = jobs, .patience_ms = LSK_DEFAULT_PATIENCE_MS},
        .context = &auditor,
        .next = next,
        .perform = perform,
        .collect = collect,
    };
    return scenario != NULL && lsk_work_run(&work, error);
}
