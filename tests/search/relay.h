/* Arguments for relay.c's ROM. */
#ifndef TESTS_SEARCH_RELAY_H
#define TESTS_SEARCH_RELAY_H

#include "support.h"

#include <stdbool.h>
#include <string.h>

#define RELAY "$PROBES/relay.gba --tick tick "
#define STALLS "--press p1:START,SELECT,A@0+5 "
#define ENDS "--press p1:START,SELECT,B@0+5 "

static inline size_t length_at(const outcome *result, const char *pointer) {
    return json_object_array_length(json_at(result, pointer));
}

static inline void assert_refused(const outcome *result, const char *why) {
    assert_contains(result->err, why);
    assert_int_equal(result->status, 2);
}

#endif
