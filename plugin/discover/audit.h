/* A proposal under the real checks, on a clean cable. */
#ifndef LSK_DISCOVER_AUDIT_H
#define LSK_DISCOVER_AUDIT_H

#include "scenario/scenario.h"

enum {
    LSK_AUDIT_MESSAGE_BYTES = 512,
};

struct lsk_audit {
    uint64_t passed;
    uint64_t ticks_compared;
    /* Of the first run that did not pass, if one did not. */
    enum lsk_verdict verdict;
    uint64_t seed;
    lsk_time end;
    char message[LSK_AUDIT_MESSAGE_BYTES];
};

bool lsk_audit(const struct lsk_settings *settings, uint64_t first_seed, uint64_t seeds,
               uint32_t jobs, struct lsk_audit *audit, GError **error);

#endif
