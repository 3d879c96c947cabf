/* How a run can end. */
#ifndef LSK_BASE_VERDICT_H
#define LSK_BASE_VERDICT_H

#include <stdbool.h>

enum lsk_verdict {
    LSK_VERDICT_PASS,
    LSK_VERDICT_DESYNC,
    LSK_VERDICT_HANG,
    LSK_VERDICT_CRASH,
    LSK_VERDICT_VIOLATION,
    LSK_VERDICT_ABORTED,
    LSK_VERDICT_INCONCLUSIVE,
    LSK_VERDICT_COUNT,
};

/* Ends with NULL. */
extern const char *const LSK_VERDICT_NAMES[LSK_VERDICT_COUNT + 1];

static inline bool lsk_verdict_is_failure(enum lsk_verdict verdict) {
    return verdict != LSK_VERDICT_PASS && verdict != LSK_VERDICT_INCONCLUSIVE;
}

#endif
