/* The keys that say what is done to the cable. */
#include "scenario/scenario.h"

const struct lsk_key_group LSK_FAULT_KEYS = {
    "Faults",
    (const struct lsk_key_spec[]){
        {.name = "latency", .argument = "2ms", .help = "every transfer ends this much later"},
        {.name = "jitter", .argument = "500us", .help = "latency varies by up to this, either way"},
        {.name = "drop", .argument = "1%", .help = "the share of transfers that are lost"},
        {"fault", "RULE", "such as 'drop at=412' or 'unplug from=3s for=200ms'",
         LSK_KEY_REPEATS | LSK_KEY_LONG_LIST, "faults", NULL},
        {0},
    },
};

struct lsk_rule_context lsk_scenario_rule_context(const struct lsk_scenario *scenario) {
    return (struct lsk_rule_context){scenario->platform, scenario->players,
                                     scenario->cable != LSK_CABLE_NONE};
}

static bool read_rule(struct lsk_scenario *scenario, const char *text, GError **error) {
    const struct lsk_rule_context context = lsk_scenario_rule_context(scenario);
    return lsk_rules_parse(text, &context, scenario->rules, error);
}

/* An amount of zero turns the fault off, so that a flag can undo a file. */
static bool read_short_form(struct lsk_scenario *scenario, enum lsk_fault_kind kind,
                            GError **error) {
    const char *name = LSK_FAULT_TRAITS[kind].name;
    const struct lsk_setting *setting = lsk_settings_get(scenario->settings, name);
    if (setting == NULL) {
        return true;
    }
    lsk_chance rate = 0;
    lsk_time time = 0;
    bool read = kind == LSK_FAULT_DROP
                    ? lsk_parse_chance(setting->value, &rate, error)
                    : lsk_parse_time(setting->value, scenario->platform, &time, error);
    if (read && (rate != 0 || time != 0)) {
        g_autofree char *rule = g_strconcat(name, " ", setting->value, NULL);
        read = read_rule(scenario, rule, error);
    }
    return read || lsk_setting_blame(setting, error);
}

bool lsk_scenario_read_faults(struct lsk_scenario *scenario, GError **error) {
    return read_short_form(scenario, LSK_FAULT_LATENCY, error) &&
           read_short_form(scenario, LSK_FAULT_JITTER, error) &&
           read_short_form(scenario, LSK_FAULT_DROP, error) &&
           lsk_scenario_read_each(scenario, "fault", read_rule, error);
}
