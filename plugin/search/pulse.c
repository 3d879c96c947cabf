#include "search/pulse.h"

#include "search/workers.h"

static const char NO_PROGRESS[] =
    "The game made no progress once the faults were over. If it is right to give up, say how it "
    "shows that with --aborted";

static void note_tick(void *context, const struct lsk_tick *tick) {
    struct lsk_pulse *pulse = context;
    if (!tick->restarts) {
        pulse->latest[tick->player] = tick->time;
        pulse->ticks += tick->player == 0;
    }
}

void lsk_pulse_attach(struct lsk_pulse *pulse, struct lsk_run *run) {
    *pulse = (struct lsk_pulse){.run = run};
    lsk_checks_observe_ticks(run->checks, note_tick, pulse);
}

bool lsk_pulse_step(struct lsk_pulse *pulse) {
    struct lsk_run *run = pulse->run;
    const bool goes_on = lsk_run_step(run);
    lsk_work_beat(run->frames);
    if (run->findings.ticks_compared > pulse->compared || run->scenario->checks.syncs->len == 0) {
        pulse->compared = run->findings.ticks_compared;
        pulse->progressed = pulse->latest[0];
        for (uint32_t player = 1; player < run->rig->players; player++) {
            pulse->progressed = lsk_earlier(pulse->progressed, pulse->latest[player]);
        }
        pulse->started = pulse->started != 0 ? pulse->started : pulse->progressed;
    }
    return goes_on;
}

static bool owes_progress(const struct lsk_pulse *pulse, lsk_time after) {
    return after != LSK_NEVER && pulse->run->scenario->checks.tick.where != NULL &&
           pulse->progressed <= after && !pulse->run->findings.halted &&
           !pulse->run->findings.game_is_over &&
           pulse->run->findings.failure.verdict == LSK_VERDICT_PASS;
}

void lsk_pulse_finish(struct lsk_pulse *pulse, lsk_time progress_after, struct lsk_result *result) {
    struct lsk_run *run = pulse->run;
    while (lsk_pulse_step(pulse)) {
    }
    const lsk_time limit = run->end + run->scenario->checks.timeout + LSK_CLOCKS_PER_FRAME;
    while (owes_progress(pulse, progress_after) && run->end < limit) {
        run->end += LSK_CLOCKS_PER_FRAME;
        lsk_pulse_step(pulse);
    }
    lsk_run_finish(run);
    lsk_result_read_run(result, run);
    result->ticks = pulse->ticks;
    result->started = pulse->started;
    if (result->verdict == LSK_VERDICT_PASS && owes_progress(pulse, progress_after)) {
        lsk_result_set_verdict(result, LSK_VERDICT_INCONCLUSIVE, NO_PROGRESS, NO_PROGRESS);
    }
}
