/* What the tests share: cmocka, and ways to run linksoak as a user or as a library. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>
#include <json.h>

#define UNUSED_STATE void **state G_GNUC_UNUSED /* NOLINT(bugprone-macro-parentheses) */

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (strstr(text, part) == NULL) {                                                          \
            fail_msg("'%s' is not in:\n%s", part, text);                                           \
        }                                                                                          \
    } while (0)

typedef struct {
    int status;
    char *out;
    char *err;
    json_object *json; /* `out`, if it is JSON */
} outcome;

void outcome_free(outcome *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outcome, outcome_free)

/* Runs a shell command in this test program's own empty folder, with linksoak on the PATH and with
 * $SOURCE, $BUILD, $ROMS (the examples') and $PROBES (the tests') set. */
outcome *shell(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* A path in that folder, which is removed at exit. The caller frees the path. */
char *scratch_path(const char *name);
void write_scratch_bytes(const char *name, const void *bytes, size_t size);
void write_scratch(const char *name, const char *text);

/* By JSON pointer, such as "/faults/drop". The test fails if it is not there. */
json_object *json_at(const outcome *result, const char *pointer);
const char *text_at(const outcome *result, const char *pointer);
int64_t number_at(const outcome *result, const char *pointer);
/* A `--peek` of up to 8 bytes, as a number. Players count from 0. */
uint64_t peeked(const outcome *result, const char *where, uint32_t player);

/* Checks the verdict of `run --json`, and its exit status. */
void assert_verdict(const outcome *result, const char *verdict);

#endif
