#include "search/sheet.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_NOTICES = 8,
};

struct sweep_case {
    uint64_t run;
    struct lsk_place_verdict place;
    const struct lsk_symptom *symptom;
};

static gint compare_numbers(uint64_t left, uint64_t right) {
    return left < right ? -1 : left > right;
}

static gint compare_keys(gconstpointer left, gconstpointer right, gpointer unused G_GNUC_UNUSED) {
    return compare_numbers(GPOINTER_TO_SIZE(left), GPOINTER_TO_SIZE(right));
}

static gint compare_texts(gconstpointer left, gconstpointer right, gpointer unused G_GNUC_UNUSED) {
    return strcmp(left, right);
}

static void free_record(gpointer record) {
    json_object_put(record);
}

struct lsk_sheet *lsk_sheet_new(enum lsk_campaign_kind kind) {
    struct lsk_sheet *sheet = g_new0(struct lsk_sheet, 1);
    sheet->campaign = lsk_campaign_new(kind);
    sheet->done = g_hash_table_new(NULL, NULL);
    sheet->lost = g_tree_new_full(compare_keys, NULL, NULL, g_free);
    sheet->symptoms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    sheet->specimens = g_hash_table_new_full(NULL, NULL, NULL, free_record);
    sheet->notices = g_tree_new_full(compare_texts, NULL, g_free, NULL);
    sheet->cases = g_array_new(FALSE, FALSE, sizeof(struct sweep_case));
    return sheet;
}

void lsk_sheet_free(struct lsk_sheet *sheet) {
    g_clear_pointer(&sheet->campaign, lsk_campaign_free);
    json_object_put(sheet->end);
    g_hash_table_unref(sheet->done);
    g_tree_unref(sheet->lost);
    g_hash_table_unref(sheet->symptoms);
    g_hash_table_unref(sheet->specimens);
    g_tree_unref(sheet->notices);
    g_array_unref(sheet->cases);
    g_free(sheet);
}

bool lsk_sheet_has_run(const struct lsk_sheet *sheet, uint64_t run) {
    return g_hash_table_contains(sheet->done, GSIZE_TO_POINTER(run));
}

static const struct lsk_symptom *note_symptom(struct lsk_sheet *sheet,
                                              const struct lsk_result *result) {
    g_autofree char *key = g_strdup_printf("%d %s", result->verdict, result->cause);
    struct lsk_symptom *symptom = g_hash_table_lookup(sheet->symptoms, key);
    if (symptom == NULL) {
        symptom = g_memdup2(&(struct lsk_symptom){0, result->run, *result, -1}, sizeof *symptom);
        g_hash_table_insert(sheet->symptoms, g_steal_pointer(&key), symptom);
    }
    const struct lsk_result *shortest = &symptom->shortest;
    if (result->last_frame < shortest->last_frame ||
        (result->last_frame == shortest->last_frame && result->run < shortest->run)) {
        symptom->shortest = *result;
    }
    symptom->count++;
    symptom->first_run = MIN(symptom->first_run, result->run);
    sheet->failures += lsk_verdict_is_failure(result->verdict);
    return symptom;
}

static void enter_result(struct lsk_sheet *sheet, const struct lsk_result *result) {
    g_hash_table_add(sheet->done, GSIZE_TO_POINTER(result->run));
    g_tree_remove(sheet->lost, GSIZE_TO_POINTER(result->run));
    lsk_tally_add(&sheet->campaign->tally, result);
    sheet->rules_fired |= result->rules_fired;
    const bool is_finding = result->verdict != LSK_VERDICT_PASS && result->excused == 0;
    const struct sweep_case entry = {result->run,
                                     {result->transfer, result->time, result->verdict, -1},
                                     is_finding ? note_symptom(sheet, result) : NULL};
    if (sheet->campaign->kind == LSK_CAMPAIGN_SWEEP) {
        g_array_append_val(sheet->cases, entry);
    }
    const gsize seen = GPOINTER_TO_SIZE(g_tree_lookup(sheet->notices, result->notice));
    if (result->notice[0] != '\0' && (seen > 0 || g_tree_nnodes(sheet->notices) < MOST_NOTICES)) {
        g_tree_insert(sheet->notices, g_strdup(result->notice), GSIZE_TO_POINTER(seen + 1));
    }
}

bool lsk_sheet_takes(const json_object *record) {
    static const char *const marks[] = {"planned", "lost", "specimen"};
    for (size_t index = 0; index < G_N_ELEMENTS(marks); index++) {
        if (json_object_object_get_ex(record, marks[index], NULL)) {
            return true;
        }
    }
    struct lsk_result result;
    return json_object_object_get_ex(record, "run", NULL) &&
           lsk_result_from_record(&result, record);
}

bool lsk_sheet_enter(struct lsk_sheet *sheet, json_object *record, struct lsk_result *result) {
    g_clear_pointer(&sheet->end, json_object_put);
    if (json_object_object_get_ex(record, "planned", NULL)) {
        sheet->end = json_object_get(record);
    } else if (json_object_object_get_ex(record, "lost", NULL)) {
        g_tree_insert(sheet->lost, GSIZE_TO_POINTER(lsk_record_number(record, "lost")),
                      g_strdup(lsk_record_text(record, "text")));
    } else if (json_object_object_get_ex(record, "specimen", NULL)) {
        g_hash_table_insert(sheet->specimens,
                            GSIZE_TO_POINTER(lsk_record_number(record, "specimen")),
                            json_object_get(record));
    } else if (lsk_result_from_record(result, record) && !lsk_sheet_has_run(sheet, result->run)) {
        enter_result(sheet, result);
        return true;
    }
    return false;
}

json_object *lsk_sheet_specimen(const struct lsk_sheet *sheet, const struct lsk_symptom *symptom) {
    return g_hash_table_lookup(sheet->specimens, GSIZE_TO_POINTER(symptom->shortest.run));
}

static gint compare_symptoms(gconstpointer left, gconstpointer right) {
    return compare_numbers((*(struct lsk_symptom *const *)left)->first_run,
                           (*(struct lsk_symptom *const *)right)->first_run);
}

GPtrArray *lsk_sheet_symptoms(const struct lsk_sheet *sheet) {
    GPtrArray *symptoms = g_ptr_array_new();
    GHashTableIter each;
    gpointer symptom = NULL;
    g_hash_table_iter_init(&each, sheet->symptoms);
    while (g_hash_table_iter_next(&each, NULL, &symptom)) {
        g_ptr_array_add(symptoms, symptom);
    }
    g_ptr_array_sort(symptoms, compare_symptoms);
    return symptoms;
}

char *lsk_run_command(const char *program, const char *path) {
    g_autofree char *first = lsk_shell_word(program);
    g_autofree char *last = lsk_shell_path(path);
    return g_strconcat(first, " run ", last, NULL);
}

static struct lsk_group *new_group(const struct lsk_symptom *symptom, const json_object *specimen,
                                   const char *folder, const char *program) {
    g_autofree char *file = g_path_get_basename(lsk_record_text(specimen, "file"));
    struct lsk_group *group = g_new0(struct lsk_group, 1);
    *group = (struct lsk_group){
        .verdict = symptom->shortest.verdict,
        .cause = g_strdup(symptom->shortest.cause),
        .other_causes = g_ptr_array_new_with_free_func(g_free),
        .first_run = symptom->first_run,
        .seed = symptom->shortest.seed,
        .message = g_strdup(lsk_record_text(specimen, "message")),
        .scenario = g_build_filename(folder, file, NULL),
        .needs = g_strdup(lsk_record_text(specimen, "needs")),
        .rules = g_ptr_array_new_with_free_func(g_free),
        .found_faults = lsk_count_faults(symptom->shortest.faults),
        .shrunk_faults = lsk_record_number(specimen, "faults"),
        .physical = lsk_record_number(specimen, "physical") != 0,
    };
    group->command = lsk_run_command(program, group->scenario);
    lsk_record_texts(specimen, "rules", group->rules);
    return group;
}

/* One lost word desyncs whichever member it happens to reach first. So symptoms of one family are
 * one failure if they take the same kinds of fault, or if nothing says that they do not. */
static int32_t group_for(GHashTable *places, const struct lsk_symptom *symptom,
                         const json_object *specimen, guint next) {
    g_autofree char *family = lsk_cause_family(symptom->shortest.verdict, symptom->shortest.cause);
    g_autofree char *key =
        lsk_record_number(specimen, "shrunk") != 0
            ? g_strdup_printf("%" PRIu64 " %s", lsk_record_number(specimen, "kinds"), family)
            : g_strdup(family);
    const char *const keys[] = {key, family};
    for (size_t index = 0; index < G_N_ELEMENTS(keys); index++) {
        if (!g_hash_table_contains(places, keys[index])) {
            g_hash_table_insert(places, g_strdup(keys[index]), GUINT_TO_POINTER(next));
        }
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(places, key));
}

static void add_groups(struct lsk_sheet *sheet, const char *folder, const char *program) {
    GPtrArray *groups = sheet->campaign->groups;
    g_autoptr(GPtrArray) symptoms = lsk_sheet_symptoms(sheet);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; index < symptoms->len; index++) {
        struct lsk_symptom *symptom = g_ptr_array_index(symptoms, index);
        const json_object *specimen = lsk_sheet_specimen(sheet, symptom);
        symptom->group = group_for(places, symptom, specimen, groups->len);
        const bool is_new = (guint)symptom->group == groups->len;
        if (is_new) {
            g_ptr_array_add(groups, new_group(symptom, specimen, folder, program));
        }
        struct lsk_group *group = g_ptr_array_index(groups, symptom->group);
        group->count += symptom->count;
        if (!is_new) {
            g_ptr_array_add(group->other_causes, g_strdup(symptom->shortest.cause));
        }
    }
}

static gint compare_cases(gconstpointer left, gconstpointer right) {
    return compare_numbers(((const struct sweep_case *)left)->run,
                           ((const struct sweep_case *)right)->run);
}

static void add_places(struct lsk_sheet *sheet) {
    g_array_sort(sheet->cases, compare_cases);
    for (guint index = 0; index < sheet->cases->len; index++) {
        struct sweep_case *entry = &g_array_index(sheet->cases, struct sweep_case, index);
        entry->place.group = entry->symptom != NULL ? entry->symptom->group : -1;
        g_array_append_val(sheet->campaign->places, entry->place);
    }
}

static void add_notices(struct lsk_sheet *sheet) {
    struct lsk_campaign *campaign = sheet->campaign;
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);
    lsk_record_texts(sheet->end, "rules", rules);
    if (campaign->tally.runs > 0) {
        lsk_notice_idle_rules(rules, sheet->rules_fired, campaign->notices);
    }
    for (GTreeNode *node = g_tree_node_first(sheet->notices); node != NULL;
         node = g_tree_node_next(node)) {
        g_ptr_array_add(campaign->notices,
                        g_strdup_printf("in %zu of the runs, %s",
                                        GPOINTER_TO_SIZE(g_tree_node_value(node)),
                                        (char *)g_tree_node_key(node)));
    }
}

struct lsk_campaign *lsk_sheet_take_campaign(struct lsk_sheet *sheet, const char *folder,
                                             const char *program) {
    struct lsk_campaign *campaign = sheet->campaign;
    campaign->title = g_strdup(lsk_record_text(sheet->end, "title"));
    campaign->command = g_strdup(lsk_record_text(sheet->end, "command"));
    campaign->method = g_strdup(lsk_record_text(sheet->end, "method"));
    campaign->planned = lsk_record_number(sheet->end, "planned");
    campaign->folder = g_strdup(folder);
    add_groups(sheet, folder, program);
    add_places(sheet);
    add_notices(sheet);
    for (GTreeNode *node = g_tree_node_first(sheet->lost); node != NULL;
         node = g_tree_node_next(node)) {
        g_ptr_array_add(campaign->lost, g_strdup(g_tree_node_value(node)));
    }
    return g_steal_pointer(&sheet->campaign);
}
