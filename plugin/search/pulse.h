/* Follows a run's ticks in a worker, to see that the game makes progress. */
#ifndef LSK_SEARCH_PULSE_H
#define LSK_SEARCH_PULSE_H

#include "search/result.h"

struct lsk_pulse {
    struct lsk_run *run;
    uint64_t ticks;
    lsk_time started; /* zero until then */
    lsk_time latest[LSK_MAX_PLAYERS];
    lsk_time progressed; /* all consoles had a tick, and one was compared, at or after this */
    uint64_t compared;
};

void lsk_pulse_attach(struct lsk_pulse *pulse, struct lsk_run *run);
/* As lsk_run_step. */
bool lsk_pulse_step(struct lsk_pulse *pulse);
/* Plays to the run's end and through any overtime, and finishes it. */
void lsk_pulse_finish(struct lsk_pulse *pulse, lsk_time progress_after, struct lsk_result *result);

#endif
