#include "search/survey.h"

#include "search/pulse.h"

enum job {
    JOB_AS_GIVEN,
    JOB_LONGER,
    JOB_COUNT,
};

struct surveyor {
    struct lsk_survey *survey;
    const struct lsk_scenario *scenario;
    lsk_time extra;
    uint64_t assigned;
    uint32_t collected;
};

static bool next(void *context, uint64_t *job) {
    *job = ((struct surveyor *)context)->assigned++;
    return *job < JOB_COUNT;
}

struct log {
    const struct lsk_run *run;
    json_object *starts;
    uint64_t held_back;
};

static void note_start(void *context, struct lsk_transfer *transfer) {
    struct log *log = context;
    json_object_array_put_idx(log->starts, transfer->number - 1,
                              json_object_new_uint64(transfer->start));
    log->held_back += log->run->faults_wait_for != 0;
}

static json_object *perform(void *context, uint64_t job) {
    const struct surveyor *surveyor = context;
    const struct lsk_scenario *scenario = surveyor->scenario;
    /* State that only one fault moves is still worth sweeping. */
    g_autoptr(lsk_run) run = lsk_run_new(
        scenario, &(struct lsk_run_options){.seed = scenario->seed, .trusts_state = true});
    struct log log = {run, json_object_new_array(), 0};
    if (job == JOB_AS_GIVEN) {
        lsk_link_observe(run->rig->link,
                         &(struct lsk_link_observer){.context = &log, .starting = note_start});
    } else {
        run->end += surveyor->extra;
    }
    struct lsk_pulse pulse;
    struct lsk_result result;
    lsk_pulse_attach(&pulse, run);
    lsk_pulse_finish(&pulse, LSK_NEVER, &result);
    json_object *record = lsk_result_to_record(&result);
    json_object_object_add(record, "starts", log.starts);
    lsk_record_set_number(record, "held_back", log.held_back);
    lsk_record_set_number(record, "idle",
                          job == JOB_AS_GIVEN && run->findings.checks_held == 1 &&
                              lsk_run_has_constant_state(run));
    return record;
}

static bool collect(void *context, uint64_t job, json_object *record, const char *loss,
                    GError **error) {
    struct surveyor *surveyor = context;
    struct lsk_survey *survey = surveyor->survey;
    struct lsk_result result;
    if (record == NULL || !lsk_result_from_record(&result, record)) {
        return lsk_fail(error, "the run with no fault placed was lost: %s", loss);
    }
    surveyor->collected++;
    if (job == JOB_LONGER) {
        survey->plays_on = result.verdict == LSK_VERDICT_PASS;
        return true;
    }
    survey->result = result;
    survey->is_idle = lsk_record_number(record, "idle") != 0;
    survey->held_back = lsk_record_number(record, "held_back");
    const json_object *starts = json_object_object_get(record, "starts");
    for (size_t index = 0; index < json_object_array_length(starts); index++) {
        const lsk_time start = json_object_get_uint64(json_object_array_get_idx(starts, index));
        g_array_append_val(survey->starts, start);
    }
    return true;
}

bool lsk_survey_take(struct lsk_survey *survey, const struct lsk_scenario *scenario, lsk_time extra,
                     const struct lsk_crew *crew, GError **error) {
    struct surveyor surveyor = {survey, scenario, extra, 0, 0};
    survey->starts = g_array_new(FALSE, FALSE, sizeof(lsk_time));
    return lsk_work_run(&(struct lsk_work){*crew, 0, &surveyor, next, perform, collect}, error) &&
           (surveyor.collected == JOB_COUNT ||
            lsk_fail(error, "interrupted before the first case"));
}
