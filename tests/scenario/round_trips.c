/* Seeded properties of the parsers: what we write we read back, and no text upsets them. */
#include "support.h"

#include "scenario/file.h"
#include "scenario/scenario.h"

#include <string.h>

enum {
    ROUNDS = 5000,
};

static const struct lsk_rule_context FOUR_GBAS = {LSK_PLATFORM_GBA, 4, true};

static const char *pick(GRand *random, const char *const *words, size_t count) {
    return words[g_rand_int_range(random, 0, (gint32)count)];
}

static char *babble(GRand *random, const char *const *words, size_t count) {
    GString *text = g_string_new(NULL);
    for (int32_t left = g_rand_int_range(random, 0, 7); left > 0; left--) {
        g_string_append(text, pick(random, words, count));
    }
    return g_string_free(text, FALSE);
}

static lsk_time time_of(const char *text, enum lsk_platform platform) {
    lsk_time time = 0;
    assert_true(lsk_parse_time(text, platform, &time, NULL));
    return time;
}

static void times_mean_what_they_say(UNUSED_STATE) {
    assert_int_equal(time_of("1s", LSK_PLATFORM_GBA), 16777216);
    assert_int_equal(time_of("0.5 MS", LSK_PLATFORM_GBA), 8389);
    assert_int_equal(time_of("500\u00b5s", LSK_PLATFORM_GBA), 8389);
    assert_int_equal(time_of("2f", LSK_PLATFORM_GB), 561792);
    assert_int_equal(time_of("10cy", LSK_PLATFORM_GBA), 10);
    assert_int_equal(time_of("10cy", LSK_PLATFORM_GB), 40);
    assert_int_equal(time_of("1.5h", LSK_PLATFORM_GB), time_of("90m", LSK_PLATFORM_GB));
    g_autofree char *text = lsk_format_time(time_of("1ms", LSK_PLATFORM_GB));
    assert_string_equal(text, "1ms");
}

static void quantities_come_back(UNUSED_STATE) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const lsk_time time = ((uint64_t)g_rand_int(random) << 16 | round) >> round % 48;
        g_autofree char *time_text = lsk_format_time(time);
        assert_int_equal(time_of(time_text, LSK_PLATFORM_GB), time);

        const lsk_chance chance =
            (uint32_t)g_rand_int_range(random, 0, LSK_CERTAIN + 1) >> round % 30;
        g_autofree char *chance_text = lsk_format_chance(chance);
        lsk_chance parsed = 0;
        assert_true(lsk_parse_chance(chance_text, &parsed, NULL));
        assert_int_equal(parsed, chance);
    }
}

static void rules_come_back(UNUSED_STATE) {
    static const char *const keys[] = {
        " rate=1.5%", " at=412", " burst=3",  " to=p2,p4", " from=1s", " until=3 s", " for=20ms",
        " by=2ms",    " by=3",   " by=-9ppm", " mask=$10", " 5%",      " by",        "=",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    uint32_t accepted = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        g_autofree char *tail = babble(random, keys, G_N_ELEMENTS(keys));
        g_autofree char *text =
            g_strconcat(LSK_FAULT_TRAITS[round % LSK_FAULT_KIND_COUNT].name, tail, NULL);
        g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(struct lsk_rule));
        g_autoptr(GError) error = NULL;
        if (!lsk_rules_parse(text, &FOUR_GBAS, rules, &error)) {
            assert_non_null(error);
            continue;
        }
        g_autofree char *written = lsk_rule_format(&g_array_index(rules, struct lsk_rule, 0));
        if (!lsk_rules_parse(written, &FOUR_GBAS, rules, &error)) {
            fail_msg("'%s' was written as '%s': %s", text, written, error->message);
        }
        const struct lsk_rule *rule = &g_array_index(rules, struct lsk_rule, 0);
        assert_true(rule[0].rate == rule[1].rate && rule[0].at == rule[1].at &&
                    rule[0].burst == rule[1].burst && rule[0].to == rule[1].to &&
                    rule[0].from == rule[1].from && rule[0].until == rule[1].until &&
                    rule[0].length == rule[1].length && rule[0].amount == rule[1].amount &&
                    rule[0].mask == rule[1].mask);
        accepted++;
    }
    assert_in_range(accepted, ROUNDS / 10, ROUNDS * 9 / 10);
}

static void presses_come_back(UNUSED_STATE) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        const struct lsk_press press = {(uint8_t)g_rand_int_range(random, 1, 16),
                                        (uint16_t)g_rand_int_range(random, 1, 1024),
                                        g_rand_int(random) >> 1, 1 + round};
        g_autofree char *text = lsk_press_format(&press);
        struct lsk_press parsed;
        assert_true(lsk_press_parse(text, LSK_PLATFORM_GBA, 4, &parsed, NULL));
        assert_true(parsed.players == press.players && parsed.keys == press.keys &&
                    parsed.frame == press.frame && parsed.length == press.length);
    }
}

static void any_value_survives_a_file(UNUSED_STATE) {
    static const char *const pieces[] = {"a", ": ", " #", "'", "\"", "[", "\n", "\u00e9",
                                         "-", "*",  "\\", " ", "&",  "!", "%",  "\t"};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree char *path = scratch_path("any.yaml");
    for (uint32_t round = 0; round < ROUNDS / 20; round++) {
        g_autofree char *tail = babble(random, pieces, G_N_ELEMENTS(pieces));
        g_autofree char *value =
            g_strconcat(pick(random, pieces, G_N_ELEMENTS(pieces)), tail, NULL);
        g_autoptr(lsk_settings) written = lsk_settings_new();
        g_autoptr(lsk_settings) read = lsk_settings_new();
        lsk_settings_set(written, "seed", value);
        lsk_settings_set(written, "sync", value);
        assert_true(lsk_settings_write_file(written, path, value, NULL));
        assert_true(lsk_settings_read_file(read, path, NULL));
        assert_string_equal(lsk_settings_get(read, "seed")->value, value);
        assert_string_equal(lsk_settings_get(read, "sync")->value, value);
    }
}

static void any_text_is_read_or_refused_by_place(UNUSED_STATE) {
    static const char *const pieces[] = {"rom: a\n", "sync:", " [",   "]",   "\n", "- ",
                                         "  ",       "\t",    "*x",   "&x ", "{",  "}",
                                         ": ",       "---\n", "\xff", "seed"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        g_autofree char *text = babble(random, pieces, G_N_ELEMENTS(pieces));
        g_autoptr(lsk_settings) settings = lsk_settings_new();
        g_autoptr(GError) error = NULL;
        if (!lsk_settings_read_text(settings, "x.yaml", text, strlen(text), &error)) {
            assert_true(g_str_has_prefix(error->message, "x.yaml:"));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_mean_what_they_say),
        cmocka_unit_test(quantities_come_back),
        cmocka_unit_test(rules_come_back),
        cmocka_unit_test(presses_come_back),
        cmocka_unit_test(any_value_survives_a_file),
        cmocka_unit_test(any_text_is_read_or_refused_by_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
