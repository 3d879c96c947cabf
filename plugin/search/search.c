#include "search/search.h"

#include "search/identity.h"
#include "search/journal.h"
#include "search/sheet.h"
#include "search/specimen.h"

enum {
    MOST_SHRUNK = 24,
    MOST_SHRUNK_OF_FAMILY = 4,
};

struct lsk_search {
    const struct lsk_plan *plan;
    const struct lsk_search_options *options;
    struct lsk_sheet *sheet;
    struct lsk_journal *journal;
    gint64 deadline;
    uint64_t next; /* the range of runs in hand, or of `to_shrink` */
    uint64_t end;
    GPtrArray *to_shrink; /* of borrowed struct lsk_symptom */
    uint32_t shrunk;
};

static uint64_t share(const struct lsk_search *search) {
    const struct lsk_search_options *options = search->options;
    return (search->plan->runs + options->shards - options->shard) / options->shards;
}

static void enter(void *context, json_object *record) {
    struct lsk_search *search = context;
    struct lsk_result result;
    if (lsk_sheet_enter(search->sheet, record, &result) && search->plan->note != NULL) {
        search->plan->note(search->plan->context, &result);
    }
}

static void show_progress(const struct lsk_search *search) {
    if (search->options->progress != NULL) {
        search->options->progress(&(struct lsk_progress){search->sheet->campaign->tally.runs,
                                                         share(search), search->sheet->failures,
                                                         search->to_shrink->len - search->shrunk});
    }
}

static bool keep(struct lsk_search *search, json_object *record, GError **error) {
    enter(search, record);
    show_progress(search);
    return lsk_journal_append(search->journal, record, error);
}

static void start_clock(struct lsk_search *search) {
    const gint64 budget = search->options->budget_us;
    search->deadline = budget != 0 ? g_get_monotonic_time() + budget : 0;
}

struct lsk_search *lsk_search_open(const struct lsk_plan *plan,
                                   const struct lsk_search_options *options, GError **error) {
    g_autoptr(lsk_search) search = g_new0(struct lsk_search, 1);
    search->plan = plan;
    search->options = options;
    search->sheet = lsk_sheet_new(plan->kind);
    search->to_shrink = g_ptr_array_new();
    const struct lsk_journal_head head = {plan->kind,
                                          lsk_campaign_identity(plan->scenario) + plan->numbering,
                                          options->shard, options->shards};
    const struct lsk_journal_reader reader = {enter, search};
    search->journal =
        lsk_journal_open(options->folder, &head, options->resume ? &reader : NULL, error);
    start_clock(search);
    return search->journal != NULL ? g_steal_pointer(&search) : NULL;
}

void lsk_search_free(struct lsk_search *search) {
    g_clear_pointer(&search->journal, lsk_journal_close);
    g_ptr_array_unref(search->to_shrink);
    lsk_sheet_free(search->sheet);
    g_free(search);
}

static bool next_run(void *context, uint64_t *run) {
    struct lsk_search *search = context;
    const struct lsk_search_options *options = search->options;
    const struct lsk_plan *plan = search->plan;
    while (search->next < search->end && !(options->fail_fast && search->sheet->failures > 0)) {
        *run = search->next++;
        if (*run % options->shards == options->shard - 1 &&
            !lsk_sheet_has_run(search->sheet, *run) &&
            (plan->wants == NULL || plan->wants(plan->context, *run))) {
            return true;
        }
    }
    return false;
}

static json_object *perform_run(void *context, uint64_t run) {
    const struct lsk_search *search = context;
    struct lsk_result result;
    search->plan->perform(search->plan->context, run, &result);
    result.run = run;
    result.excused |= search->options->allow_abort && result.verdict == LSK_VERDICT_ABORTED;
    return lsk_result_to_record(&result);
}

static bool collect_run(void *context, uint64_t run, json_object *record, const char *loss,
                        GError **error) {
    struct lsk_search *search = context;
    if (record != NULL) {
        return keep(search, record, error);
    }
    g_autofree char *name = search->plan->name(search->plan->context, run);
    g_autofree char *text = g_strconcat(name, ": ", loss, NULL);
    g_autoptr(json_object) lost = json_object_new_object();
    lsk_record_set_number(lost, "lost", run);
    lsk_record_set_text(lost, "text", text);
    return keep(search, lost, error);
}

bool lsk_search_run(struct lsk_search *search, uint64_t first, uint64_t end, GError **error) {
    search->next = first;
    search->end = end;
    return lsk_work_run(&(struct lsk_work){search->options->crew, search->deadline, search,
                                           next_run, perform_run, collect_run},
                        error);
}

/* Returns the file's record. */
static json_object *write_specimen(const struct lsk_search *search,
                                   const struct lsk_symptom *symptom, bool shrink, GError **error) {
    const struct lsk_plan *plan = search->plan;
    const struct lsk_result *result = &symptom->shortest;
    g_autoptr(lsk_trial) trial = plan->trial(plan->context, result->run);
    g_autofree char *name = plan->name(plan->context, result->run);
    lsk_trial_settle(trial, result);
    const struct lsk_specimen specimen = {trial, result, name, search->options->folder};
    return shrink ? lsk_specimen_shrink(&specimen, search->deadline, error)
                  : lsk_specimen_write(&specimen, error);
}

static bool has_file(const struct lsk_search *search, const json_object *specimen) {
    g_autofree char *path =
        g_build_filename(search->options->folder, lsk_record_text(specimen, "file"), NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

/* Every symptom has a file before any is shrunk, in case that is cut short. */
static bool write_specimens(struct lsk_search *search, GError **error) {
    g_autoptr(GPtrArray) symptoms = lsk_sheet_symptoms(search->sheet);
    g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    uint32_t chosen = 0;
    for (guint index = 0; index < symptoms->len; index++) {
        struct lsk_symptom *symptom = g_ptr_array_index(symptoms, index);
        if (!has_file(search, lsk_sheet_specimen(search->sheet, symptom))) {
            g_autoptr(json_object) record = write_specimen(search, symptom, false, error);
            if (record == NULL || !keep(search, record, error)) {
                return false;
            }
        }
        char *family = lsk_cause_family(symptom->shortest.verdict, symptom->shortest.cause);
        const gsize kin = GPOINTER_TO_SIZE(g_hash_table_lookup(families, family));
        g_hash_table_insert(families, family, GSIZE_TO_POINTER(kin + 1));
        if (search->options->shrink && lsk_verdict_is_failure(symptom->shortest.verdict) &&
            kin < MOST_SHRUNK_OF_FAMILY && chosen++ < MOST_SHRUNK &&
            lsk_record_number(lsk_sheet_specimen(search->sheet, symptom), "shrunk") == 0) {
            g_ptr_array_add(search->to_shrink, symptom);
        }
    }
    return true;
}

static bool next_shrink(void *context, uint64_t *index) {
    struct lsk_search *search = context;
    *index = search->next++;
    return *index < search->to_shrink->len;
}

static json_object *perform_shrink(void *context, uint64_t index) {
    const struct lsk_search *search = context;
    g_autoptr(GError) error = NULL;
    json_object *record = write_specimen(search, search->to_shrink->pdata[index], true, &error);
    if (record == NULL) {
        record = json_object_new_object();
        lsk_record_set_text(record, "error", error->message);
    }
    return record;
}

static bool collect_shrink(void *context, uint64_t index, json_object *record, const char *loss,
                           GError **error) {
    struct lsk_search *search = context;
    const char *trouble = record != NULL ? lsk_record_text(record, "error") : loss;
    search->shrunk++;
    if (trouble[0] == '\0') {
        return keep(search, record, error);
    }
    const json_object *unshrunk =
        lsk_sheet_specimen(search->sheet, search->to_shrink->pdata[index]);
    g_ptr_array_add(
        search->sheet->campaign->notices,
        g_strdup_printf("%s is not shrunk: %s", lsk_record_text(unshrunk, "file"), trouble));
    return true;
}

static json_object *end_record(const struct lsk_search *search) {
    const struct lsk_plan *plan = search->plan;
    const struct lsk_settings *settings = plan->scenario->settings;
    g_autoptr(GPtrArray) rules = lsk_rule_texts(plan->rules, LSK_FOLLOWED_RULES);
    json_object *record = json_object_new_object();
    lsk_record_set_number(record, "planned", plan->runs);
    lsk_record_set_text(record, "title",
                        settings->file != NULL ? settings->file
                                               : lsk_settings_get(settings, "rom")->value);
    lsk_record_set_text(record, "command", search->options->command);
    lsk_record_set_text(record, "method", plan->method);
    lsk_record_set_texts(record, "rules", rules);
    return record;
}

struct lsk_campaign *lsk_search_finish(struct lsk_search *search, GError **error) {
    const struct lsk_search_options *options = search->options;
    if (!write_specimens(search, error)) {
        return NULL;
    }
    show_progress(search);
    start_clock(search);
    search->next = 0;
    if (!lsk_work_run(&(struct lsk_work){options->crew, 0, search, next_shrink, perform_shrink,
                                         collect_shrink},
                      error)) {
        return NULL;
    }
    const bool interrupted = lsk_crew_is_stopped(&options->crew);
    g_autoptr(json_object) end = end_record(search);
    enter(search, end);
    if (!interrupted && !lsk_journal_append(search->journal, end, error)) {
        return NULL;
    }
    struct lsk_campaign *campaign =
        lsk_sheet_take_campaign(search->sheet, options->folder, options->program);
    campaign->planned = share(search);
    campaign->interrupted = interrupted;
    return campaign;
}

struct lsk_campaign *lsk_search_whole(const struct lsk_plan *plan,
                                      const struct lsk_search_options *options, GError **error) {
    g_autoptr(lsk_search) search = lsk_search_open(plan, options, error);
    return search != NULL &&
                   lsk_search_run(search, 0, plan->runs != 0 ? plan->runs : UINT64_MAX, error)
               ? lsk_search_finish(search, error)
               : NULL;
}
