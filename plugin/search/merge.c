/* The shards of one campaign, as if it had run in one place. */
#include "search/journal.h"
#include "search/search.h"
#include "search/sheet.h"
#include "search/specimen.h"

#include <inttypes.h>

enum {
    MOST_MISSING_NAMED = 20,
};

static bool refuse_missing(GHashTable *present, uint64_t shards, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    const uint64_t missing = shards - g_hash_table_size(present);
    for (uint64_t shard = 1, named = 0; named < MIN(missing, MOST_MISSING_NAMED); shard++) {
        if (!g_hash_table_contains(present, GSIZE_TO_POINTER(shard))) {
            g_string_append_printf(names, "%s%" PRIu64 "/%" PRIu64, named++ > 0 ? ", " : "", shard,
                                   shards);
        }
    }
    return lsk_fail(error, "missing: shard %s%s. Run each, and give all the folders", names->str,
                    missing > MOST_MISSING_NAMED ? " and more" : "");
}

static bool check_heads(const GPtrArray *folders, struct lsk_journal_head *first, GError **error) {
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < folders->len; index++) {
        const char *folder = g_ptr_array_index(folders, index);
        struct lsk_journal_head head;
        if (!lsk_journal_read_head(folder, &head, error)) {
            return false;
        }
        *first = index == 0 ? head : *first;
        if (head.kind > LSK_CAMPAIGN_SWEEP) {
            return lsk_fail(error, "%s is not of a soak or a sweep", folder);
        }
        if (head.kind != first->kind || head.identity != first->identity ||
            head.shards != first->shards) {
            return lsk_fail(error,
                            "%s is of another campaign than %s: the ROM, the scenario, a flag or "
                            "the number of shards differs",
                            folder, (char *)folders->pdata[0]);
        }
        const char *twin = g_hash_table_lookup(present, GSIZE_TO_POINTER(head.shard));
        if (twin != NULL) {
            return lsk_fail(error, "%s and %s are both shard %" PRIu64 "/%" PRIu64 ": give one",
                            twin, folder, head.shard, head.shards);
        }
        g_hash_table_insert(present, GSIZE_TO_POINTER(head.shard), (gpointer)folder);
    }
    return g_hash_table_size(present) == first->shards ||
           refuse_missing(present, first->shards, error);
}

static void enter(void *context, json_object *record) {
    struct lsk_result result;
    lsk_sheet_enter(context, record, &result);
}

static bool has_specimens(const struct lsk_sheet *sheet) {
    g_autoptr(GPtrArray) symptoms = lsk_sheet_symptoms(sheet);
    for (guint index = 0; index < symptoms->len; index++) {
        if (lsk_sheet_specimen(sheet, g_ptr_array_index(symptoms, index)) == NULL) {
            return false;
        }
    }
    return true;
}

static bool read_shards(const GPtrArray *folders, struct lsk_sheet *sheet, GError **error) {
    uint64_t planned = 0;
    for (guint index = 0; index < folders->len; index++) {
        const char *folder = g_ptr_array_index(folders, index);
        g_clear_pointer(&sheet->end, json_object_put);
        if (!lsk_journal_read(folder, &(struct lsk_journal_reader){enter, sheet}, error)) {
            return false;
        }
        if (sheet->end == NULL) {
            return lsk_fail(error, "%s is not finished: go on with it by --resume", folder);
        }
        if (index > 0 && lsk_record_number(sheet->end, "planned") != planned) {
            return lsk_fail(error, "%s is of another campaign than %s: --seeds differs", folder,
                            (char *)folders->pdata[0]);
        }
        planned = lsk_record_number(sheet->end, "planned");
        if (!has_specimens(sheet)) {
            return lsk_fail(error, "%s has lost the file of a failure: write it again by --resume",
                            folder);
        }
    }
    return true;
}

struct copier {
    struct lsk_journal *journal;
    const char *from;
    const char *to;
    GHashTable *wanted; /* a set of runs, whose files the groups need */
    GError *error;
};

static void copy_record(void *context, json_object *record) {
    struct copier *copier = context;
    const bool is_specimen = json_object_object_get_ex(record, "specimen", NULL);
    gconstpointer run = GSIZE_TO_POINTER(lsk_record_number(record, "specimen"));
    if (copier->error != NULL || json_object_object_get_ex(record, "planned", NULL) ||
        (is_specimen && !g_hash_table_contains(copier->wanted, run))) {
        return;
    }
    if (!is_specimen || lsk_specimen_copy(record, copier->from, copier->to, &copier->error)) {
        lsk_journal_append(copier->journal, record, &copier->error);
    }
}

/* The new folder is a whole campaign, which --resume can take further. */
static bool copy_shards(const GPtrArray *folders, const struct lsk_sheet *sheet,
                        struct lsk_journal *journal, const char *to, GError **error) {
    g_autoptr(GPtrArray) symptoms = lsk_sheet_symptoms(sheet);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < symptoms->len; index++) {
        const struct lsk_symptom *symptom = g_ptr_array_index(symptoms, index);
        g_hash_table_add(wanted, GSIZE_TO_POINTER(symptom->shortest.run));
    }
    for (guint index = 0; index < folders->len; index++) {
        struct copier copier = {journal, g_ptr_array_index(folders, index), to, wanted, NULL};
        if (!lsk_journal_read(copier.from, &(struct lsk_journal_reader){copy_record, &copier},
                              error)) {
            return false;
        }
        if (copier.error != NULL) {
            g_propagate_error(error, copier.error);
            return false;
        }
    }
    return lsk_journal_append(journal, sheet->end, error);
}

struct lsk_campaign *lsk_merge(const GPtrArray *folders, const struct lsk_search_options *options,
                               GError **error) {
    struct lsk_journal_head head = {0};
    if (!check_heads(folders, &head, error)) {
        return NULL;
    }
    g_autoptr(lsk_sheet) sheet = lsk_sheet_new((enum lsk_campaign_kind)head.kind);
    if (!read_shards(folders, sheet, error)) {
        return NULL;
    }
    head.shard = head.shards = 1;
    struct lsk_journal *journal = lsk_journal_open(options->folder, &head, NULL, error);
    const bool copied =
        journal != NULL && copy_shards(folders, sheet, journal, options->folder, error);
    g_clear_pointer(&journal, lsk_journal_close);
    return copied ? lsk_sheet_take_campaign(sheet, options->folder, options->program) : NULL;
}
