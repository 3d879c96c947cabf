#include "scenario/scenario.h"

const struct lsk_key_group LSK_INPUT_KEYS = {
    "Input",
    (const struct lsk_key_spec[]){
        {"press", "p2:START@420+5", "keys from that console's frame 420, for 5 frames",
         LSK_KEY_REPEATS, NULL, NULL},
        {.name = "random-input", .help = "seeded play once the presses are over"},
        {0},
    },
};

bool lsk_scenario_read_input(struct lsk_scenario *scenario, GError **error) {
    GArray *presses = g_array_new(FALSE, FALSE, sizeof(struct lsk_press));
    scenario->script.presses = presses;
    const struct lsk_setting *setting = NULL;
    for (guint at = 0; (setting = lsk_settings_next(scenario->settings, "press", &at)) != NULL;) {
        struct lsk_press press;
        if (!lsk_press_parse(setting->value, scenario->platform, scenario->players, &press,
                             error)) {
            return lsk_setting_blame(setting, error);
        }
        g_array_append_val(presses, press);
    }
    if (lsk_settings_is_on(scenario->settings, "random-input")) {
        scenario->script.random_keys = lsk_all_keys(scenario->platform);
    }
    return true;
}

void lsk_scenario_clear_input(struct lsk_scenario *scenario) {
    if (scenario->script.presses != NULL) {
        g_array_unref((GArray *)scenario->script.presses);
    }
}
