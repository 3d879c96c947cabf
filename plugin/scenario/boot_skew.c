/* When the consoles are switched on. */
#include "scenario/scenario.h"

#include "base/random.h"

#include <string.h>

enum {
    DEFAULT_SKEW_FRAMES = 2,
};

/* A range is drawn for each console. One time is the gap from each console to the next. Either may
 * follow a "p2:", and is then that console's own time. */
static bool parse_skew(struct lsk_scenario *scenario, const char *text, GError **error) {
    const bool staggered = lsk_players_prefix_length(text) == 0 && strstr(text, "..") == NULL;
    uint8_t players = 0;
    lsk_time low = 0;
    lsk_time high = 0;
    text = lsk_scenario_take_players(scenario, text, &players, error);
    if (text == NULL || !lsk_parse_time_range(text, scenario->platform, &low, &high, error)) {
        return false;
    }
    if (staggered && low * (scenario->players - 1) > LSK_LONGEST_TIME) {
        return lsk_fail(error, "the last console would start past the limit of %dh", LSK_MAX_HOURS);
    }
    for (uint32_t player = 0; player < scenario->players; player++) {
        if (lsk_has_player(players, player)) {
            scenario->boot_skew.earliest[player] = staggered ? low * player : low;
            scenario->boot_skew.latest[player] = staggered ? low * player : high;
        }
    }
    return true;
}

bool lsk_scenario_read_boot_skew(struct lsk_scenario *scenario, GError **error) {
    const struct lsk_setting *setting = lsk_settings_get(scenario->settings, "boot-skew");
    for (uint32_t player = 0; setting == NULL && player < scenario->players; player++) {
        scenario->boot_skew.latest[player] =
            scenario->players > 1 ? DEFAULT_SKEW_FRAMES * LSK_CLOCKS_PER_FRAME : 0;
    }
    if (setting == NULL) {
        return true;
    }
    g_auto(GStrv) parts = g_regex_split_simple("(?<=[^p].)(?:,|,?\\s+)(?=p\\d)", setting->value,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    for (char **part = parts; *part != NULL; part++) {
        if (!parse_skew(scenario, *part, error)) {
            return lsk_setting_blame(setting, error);
        }
    }
    return true;
}

lsk_time lsk_scenario_boot_time(const struct lsk_scenario *scenario, uint64_t seed,
                                uint32_t player) {
    const struct lsk_boot_skew *skew = &scenario->boot_skew;
    return skew->earliest[player] +
           lsk_random_below(lsk_random(seed, LSK_STREAM_BOOT_SKEW, 0, player),
                            skew->latest[player] - skew->earliest[player] + 1);
}

char *lsk_scenario_format_boot_times(const struct lsk_scenario *scenario, uint64_t seed) {
    GString *text = g_string_new(NULL);
    for (uint32_t player = 0; player < scenario->players; player++) {
        g_autofree char *time = lsk_format_time(lsk_scenario_boot_time(scenario, seed, player));
        g_string_append_printf(text, "%sp%u:%s", player > 0 ? " " : "", player + 1, time);
    }
    return g_string_free(text, FALSE);
}
