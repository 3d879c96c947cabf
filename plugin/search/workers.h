/* Numbered jobs on forked worker processes. A fork shares the parsed scenario, and skips the time
 * that a new process takes to load libmgba. */
#ifndef LSK_SEARCH_WORKERS_H
#define LSK_SEARCH_WORKERS_H

#include "base/error.h"

#include <stdint.h>

enum {
    LSK_MAX_JOBS = 1024,
};

struct lsk_work {
    uint64_t count;
    uint32_t jobs;
    size_t result_size; /* a result is plain bytes, zero to begin with */
    void *context;
    void (*perform)(void *context, uint64_t index, void *result);       /* in a worker */
    void (*collect)(void *context, uint64_t index, const void *result); /* here, in any order */
};

/* Fails if a worker cannot start or dies. */
bool lsk_work_run(const struct lsk_work *work, GError **error);

#endif
