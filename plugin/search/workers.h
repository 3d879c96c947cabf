/* Numbered jobs on forked worker processes. A fork shares the parsed scenario, and skips the time
 * that a new process takes to load libmgba. A worker that crashes or spins costs its one job, and
 * is replaced. */
#ifndef LSK_SEARCH_WORKERS_H
#define LSK_SEARCH_WORKERS_H

#include "base/error.h"
#include "search/record.h"

#include <signal.h>

enum {
    LSK_MAX_JOBS = 1024,
    LSK_DEFAULT_PATIENCE_MS = 60000,
};

struct lsk_crew {
    uint32_t jobs;
    /* A job that uses this much CPU time between beats is spinning. Unlike a wall clock, it does
     * not mistake a busy or suspended machine for that. */
    uint32_t patience_ms;
    const volatile sig_atomic_t *stop; /* if not NULL, abandons the work once it is set */
};

struct lsk_work {
    struct lsk_crew crew;
    gint64 deadline; /* if not zero, abandons the work at this g_get_monotonic_time() */
    void *context;
    /* False when there are no more jobs. */
    bool (*next)(void *context, uint64_t *index);
    /* In a worker, which keeps what it changes in `context` for its later jobs. */
    json_object *(*perform)(void *context, uint64_t index);
    /* In any order. If the worker was lost, `record` is NULL and `loss` says how. */
    bool (*collect)(void *context, uint64_t index, json_object *record, const char *loss,
                    GError **error);
};

/* Fails if a worker cannot start, or if `collect` does. */
bool lsk_work_run(const struct lsk_work *work, GError **error);

bool lsk_crew_is_stopped(const struct lsk_crew *crew);

/* In a worker, after each step of a run, counted from 1: the job is getting somewhere. */
void lsk_work_beat(uint64_t step);
/* In a worker: calls `perform` in an exact copy of the process, which is then thrown away. If the
 * copy is lost, so is the worker. */
json_object *lsk_work_branch(json_object *(*perform)(void *context, uint64_t index), void *context,
                             uint64_t index);

#endif
