#include "base/verdict.h"

#include <stddef.h>

const char *const LSK_VERDICT_NAMES[LSK_VERDICT_COUNT + 1] = {
    "pass", "desync", "hang", "crash", "violation", "aborted", "inconclusive", NULL,
};
