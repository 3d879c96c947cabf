/* The scenario file that stands for a group of runs, and its record in the journal. */
#ifndef LSK_SEARCH_SPECIMEN_H
#define LSK_SEARCH_SPECIMEN_H

#include "search/trial.h"

struct lsk_specimen {
    const struct lsk_trial *trial; /* settled */
    const struct lsk_result *result;
    const char *name; /* of the run: "seed 17" */
    const char *folder;
};

/* Each returns the record. Shrinking is for a worker, and makes do with what it has at a
 * `deadline` that is not zero. */
json_object *lsk_specimen_write(const struct lsk_specimen *specimen, GError **error);
json_object *lsk_specimen_shrink(const struct lsk_specimen *specimen, gint64 deadline,
                                 GError **error);

/* Copies the record's file to another folder, from where its paths lead to the same files. */
bool lsk_specimen_copy(const json_object *record, const char *from, const char *to, GError **error);

#endif
