/* Scenario files against their `expect`. */
#ifndef LSK_SEARCH_SUITE_H
#define LSK_SEARCH_SUITE_H

#include "base/verdict.h"
#include "search/workers.h"

/* From best to worst. */
enum lsk_standing {
    LSK_STANDING_OK,
    LSK_STANDING_UNDECIDED, /* inconclusive, lost or not run */
    LSK_STANDING_FAILED,
    LSK_STANDING_BAD_FILE,
    LSK_STANDING_COUNT,
};

struct lsk_test {
    char *path;
    enum lsk_standing standing;
    uint64_t runs; /* if none, the verdicts and the digest say nothing */
    enum lsk_verdict expect;
    enum lsk_verdict verdict;
    uint64_t digest; /* of the run that gave the verdict */
    char *message;
    char *command;      /* repeats that run */
    GPtrArray *notices; /* of text */
    uint64_t microseconds;
};

struct lsk_suite {
    GArray *tests; /* of struct lsk_test, in the order given */
    uint32_t standings[LSK_STANDING_COUNT];
};

/* `paths` (of text) are files, and folders to look through. `program` begins the commands. `show`
 * is called for each test, in order, and may be NULL. */
struct lsk_suite *lsk_suite_run(const GPtrArray *paths, const struct lsk_crew *crew,
                                const char *program, void (*show)(const struct lsk_test *test),
                                GError **error);
void lsk_suite_free(struct lsk_suite *suite);
typedef struct lsk_suite lsk_suite;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lsk_suite, lsk_suite_free)

#endif
