#include "hosts/cli/cli.h"

#include "report/json.h"
#include "report/text.h"

static const struct lsk_key_group OUTPUT_KEYS = {
    "Output",
    (const struct lsk_key_spec[]){
        {"json", NULL, "one JSON object, and nothing else", LSK_KEY_FLAG_ONLY, NULL, NULL},
        {"screenshot", "FILE.png", "all screens at the end", LSK_KEY_FLAG_ONLY, NULL, NULL},
        {0},
    },
};

static bool save_screenshot(const struct lsk_run *run, const char *path, GError **error) {
    const struct lsk_picture picture = lsk_rig_picture(run->rig);
    g_autoptr(GBytes) png = lsk_picture_to_png(&picture);
    g_free(picture.pixels);
    return g_file_set_contents(path, g_bytes_get_data(png, NULL), (gssize)g_bytes_get_size(png),
                               error);
}

static enum lsk_exit perform(const struct lsk_invocation *invocation, GError **error) {
    const struct lsk_setting *screenshot = lsk_settings_get(invocation->settings, "screenshot");
    if (screenshot != NULL && !g_str_has_suffix(screenshot->value, ".png")) {
        lsk_fail(error, "--screenshot: give a name that ends in .png");
        return LSK_EXIT_BAD_INPUT;
    }
    g_autoptr(lsk_scenario) scenario = lsk_cli_scenario(invocation->settings, error);
    if (scenario == NULL) {
        return LSK_EXIT_BAD_INPUT;
    }
    g_autoptr(lsk_run) run = lsk_run_whole(
        scenario, &(struct lsk_run_options){.seed = scenario->seed, .screens = screenshot != NULL});
    g_autofree char *command = lsk_cli_repeat_command(invocation, scenario->seed);
    if (lsk_settings_is_on(invocation->settings, "json")) {
        lsk_cli_print_json(lsk_json_run(run, command));
    } else {
        g_autoptr(GString) text = g_string_new(NULL);
        lsk_report_run(text, run, command);
        lsk_cli_print(text->str);
    }
    if (screenshot != NULL && !save_screenshot(run, screenshot->value, error)) {
        return LSK_EXIT_BAD_INPUT;
    }
    return lsk_cli_exit_for(run->verdict);
}

const struct lsk_command LSK_RUN_COMMAND = {
    .name = "run",
    .summary = "one run, in detail",
    .example = "linksoak run game.gba --press all:START@60 --tick game.tick --sync game --drop 1%",
    .keys =
        (const struct lsk_key_group *const[]){&LSK_CONSOLE_KEYS, &LSK_RUN_KEYS, &LSK_FAULT_KEYS,
                                              &LSK_INPUT_KEYS, &LSK_CHECK_KEYS, &OUTPUT_KEYS, NULL},
    .perform = perform,
};
