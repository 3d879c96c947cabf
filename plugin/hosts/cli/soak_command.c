#include "hosts/cli/cli.h"

#include "report/json.h"
#include "report/text.h"
#include "search/soak.h"
#include "search/workers.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    DEFAULT_SEEDS = 100,
};

static const struct lsk_key_group OUTPUT_KEYS = {
    "Output",
    (const struct lsk_key_spec[]){
        {"json", NULL, "one JSON object, and nothing else", LSK_KEY_FLAG_ONLY, NULL, NULL},
        {0},
    },
};

static void show_progress(void *context G_GNUC_UNUSED, const struct lsk_campaign *campaign) {
    fputs("\r\033[K", stderr);
    if (campaign->runs < campaign->planned) {
        fprintf(stderr, "%" PRIu64 " of %" PRIu64 " runs, %" PRIu64 " not passed", campaign->runs,
                campaign->planned, campaign->runs - campaign->verdicts[LSK_VERDICT_PASS]);
    }
}

static void print_text(const struct lsk_invocation *invocation,
                       const struct lsk_campaign *campaign) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "%" PRIu64 " runs:", campaign->runs);
    for (uint32_t verdict = 0; verdict < LSK_VERDICT_COUNT; verdict++) {
        if (campaign->verdicts[verdict] != 0) {
            g_string_append_printf(text, " %" PRIu64 " %s", campaign->verdicts[verdict],
                                   LSK_VERDICT_NAMES[verdict]);
        }
    }
    g_string_append_printf(text, "\n%" PRIu64 " frames, %" PRIu64 " ticks compared\nFaults: ",
                           campaign->frames, campaign->ticks_compared);
    lsk_report_fault_counts(text, campaign->faults);
    g_string_append_printf(text, "\nDigest %016" PRIx64 "\n", campaign->digest);
    for (guint index = 0; index < campaign->groups->len; index++) {
        const struct lsk_failure_group *group = g_ptr_array_index(campaign->groups, index);
        g_autofree char *command = lsk_cli_repeat_command(invocation, group->seed);
        g_string_append_printf(text, "\n%s in %" PRIu64 " runs: %s.\n  %s\n",
                               LSK_VERDICT_NAMES[group->verdict], group->count, group->message,
                               command);
    }
    lsk_cli_print(text->str);
}

static void print_json(const struct lsk_invocation *invocation,
                       const struct lsk_campaign *campaign) {
    json_object *verdicts = json_object_new_object();
    for (uint32_t verdict = 0; verdict < LSK_VERDICT_COUNT; verdict++) {
        if (campaign->verdicts[verdict] != 0) {
            json_object_object_add(verdicts, LSK_VERDICT_NAMES[verdict],
                                   json_object_new_uint64(campaign->verdicts[verdict]));
        }
    }
    json_object *failures = json_object_new_array();
    for (guint index = 0; index < campaign->groups->len; index++) {
        const struct lsk_failure_group *group = g_ptr_array_index(campaign->groups, index);
        if (lsk_verdict_is_failure(group->verdict)) {
            g_autofree char *command = lsk_cli_repeat_command(invocation, group->seed);
            json_object *failure = json_object_new_object();
            json_object_object_add(failure, "verdict",
                                   lsk_json_text(LSK_VERDICT_NAMES[group->verdict]));
            json_object_object_add(failure, "count", json_object_new_uint64(group->count));
            json_object_object_add(failure, "message", lsk_json_text(group->message));
            json_object_object_add(failure, "command", lsk_json_text(command));
            json_object_array_add(failures, failure);
        }
    }
    json_object *object = json_object_new_object();
    json_object_object_add(object, "runs", json_object_new_uint64(campaign->runs));
    json_object_object_add(object, "verdicts", verdicts);
    json_object_object_add(object, "digest", lsk_json_digest(campaign->digest));
    json_object_object_add(object, "ticks_compared",
                           json_object_new_uint64(campaign->ticks_compared));
    json_object_object_add(object, "faults", lsk_json_fault_counts(campaign->faults));
    json_object_object_add(object, "failures", failures);
    lsk_cli_print_json(object);
}

static enum lsk_exit exit_for(const struct lsk_campaign *campaign) {
    const uint64_t inconclusive = campaign->verdicts[LSK_VERDICT_INCONCLUSIVE];
    if (campaign->verdicts[LSK_VERDICT_PASS] + inconclusive < campaign->runs) {
        return LSK_EXIT_FAILURE;
    }
    return inconclusive > 0 ? LSK_EXIT_INCONCLUSIVE : LSK_EXIT_PASS;
}

static enum lsk_exit perform(const struct lsk_invocation *invocation, GError **error) {
    const struct lsk_settings *settings = invocation->settings;
    uint64_t seeds = DEFAULT_SEEDS;
    uint64_t jobs = g_get_num_processors();
    if (!lsk_settings_count(settings, "seeds", 1, UINT32_MAX, &seeds, error) ||
        !lsk_settings_count(settings, "jobs", 1, LSK_MAX_JOBS, &jobs, error)) {
        return LSK_EXIT_BAD_INPUT;
    }
    g_autoptr(lsk_scenario) scenario = lsk_cli_scenario(settings, error);
    const struct lsk_soak_options options = {seeds, (uint32_t)jobs,
                                             isatty(STDERR_FILENO) ? show_progress : NULL, NULL};
    struct lsk_campaign *campaign = scenario != NULL ? lsk_soak(scenario, &options, error) : NULL;
    if (campaign == NULL) {
        return LSK_EXIT_BAD_INPUT;
    }
    (lsk_settings_is_on(settings, "json") ? print_json : print_text)(invocation, campaign);
    const enum lsk_exit status = exit_for(campaign);
    lsk_campaign_free(campaign);
    return status;
}

const struct lsk_command LSK_SOAK_COMMAND = {
    .name = "soak",
    .summary = "many seeds",
    .example = "linksoak soak game.yaml --seeds 200 --latency 2ms --jitter 1ms --drop 5%",
    .keys = (const struct lsk_key_group *const[]){&LSK_CONSOLE_KEYS, &LSK_RUN_KEYS, &LSK_FAULT_KEYS,
                                                  &LSK_INPUT_KEYS, &LSK_CHECK_KEYS,
                                                  &LSK_CAMPAIGN_KEYS, &OUTPUT_KEYS, NULL},
    .perform = perform,
};
