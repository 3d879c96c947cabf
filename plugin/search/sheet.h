/* Adds up a journal's records into a campaign. Runs that end now, runs that are resumed and runs
 * that are merged all come this way, and so give the same result.
 *
 *     {"run": 4, "verdict": ...}       a struct lsk_result
 *     {"lost": 5, "text": ...}         a run whose worker crashed or spun
 *     {"specimen": 4, "file": ...}     the file that was written for that run
 *     {"planned": 100, "title": ...}   the end of the campaign
 */
#ifndef LSK_SEARCH_SHEET_H
#define LSK_SEARCH_SHEET_H

#include "search/result.h"

/* The runs with one verdict and one cause. */
struct lsk_symptom {
    uint64_t count;
    uint64_t first_run;
    struct lsk_result shortest;
    int32_t group;
};

struct lsk_sheet {
    struct lsk_campaign *campaign;
    uint64_t failures; /* runs */
    json_object *end;  /* NULL unless that is the latest record */

    GHashTable *done;      /* a set of runs */
    GTree *lost;           /* from a run to text */
    GHashTable *symptoms;  /* from verdict and cause to struct lsk_symptom */
    GHashTable *specimens; /* from a run to its record */
    GTree *notices;        /* from text to a count of runs */
    GArray *cases;         /* a sweep's */
    uint64_t rules_fired;
};

struct lsk_sheet *lsk_sheet_new(enum lsk_campaign_kind kind);
void lsk_sheet_free(struct lsk_sheet *sheet);
typedef struct lsk_sheet lsk_sheet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lsk_sheet, lsk_sheet_free)

/* Whether it is one of the four. NULL is not. */
bool lsk_sheet_takes(const json_object *record);
/* True if the record is a result that the sheet did not have; it is then in `result`. */
bool lsk_sheet_enter(struct lsk_sheet *sheet, json_object *record, struct lsk_result *result);
bool lsk_sheet_has_run(const struct lsk_sheet *sheet, uint64_t run);
/* NULL if there is none. */
json_object *lsk_sheet_specimen(const struct lsk_sheet *sheet, const struct lsk_symptom *symptom);
/* Borrowed, by first run. The caller frees the array. */
GPtrArray *lsk_sheet_symptoms(const struct lsk_sheet *sheet);

/* Once it has an end, and a specimen of each symptom. `program` begins the commands. */
struct lsk_campaign *lsk_sheet_take_campaign(struct lsk_sheet *sheet, const char *folder,
                                             const char *program);

/* The caller frees it. */
char *lsk_run_command(const char *program, const char *path);

#endif
