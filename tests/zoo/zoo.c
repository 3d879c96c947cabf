// Each build of the zoo fails its scenario as that expects, and a correct build passes it.
#include "support.h"

struct exhibit {
    const char *scenario;
    const char *correct_rom;
};

static struct exhibit exhibits[] = {
    {"lost-interrupt", "clash-messages.gba"},    {"greedy-mixer", "clash-messages.gba"},
    {"greedy-mixer", "cured-greedy-mixer.gba"},  {"no-start-sync", "clash-messages.gba"},
    {"early-listener", "clash-messages.gba"},    {"reserved-value", "clash-messages.gba"},
    {"one-message", "clash-messages.gba"},       {"late-rearm", "clash-classic.gb"},
    {"two-masters", "clash-classic.gb"},         {"no-timeout", "clash-hardened.gba"},
    {"uninitialised-ram", "clash-hardened.gba"}, {"frame-count", "clash-hardened.gba"},
};

static void shows_its_bug(void **state) {
    const struct exhibit *exhibit = *state;
    g_autofree char *file = g_strdup_printf("\"$SOURCE/examples/zoo/%s.yaml\"", exhibit->scenario);
    g_autoptr(outcome) expect = shell("sed -n 's/^expect: //p' %s", file);
    const char *verdict = g_strchomp(expect->out);
    assert_true(g_str_equal(verdict, "hang") || g_str_equal(verdict, "desync"));

    g_autoptr(outcome) flawed = shell("linksoak run %s --json --rom \"$ROMS/zoo-%s%s\"", file,
                                      exhibit->scenario, strrchr(exhibit->correct_rom, '.'));
    assert_verdict(flawed, verdict);

    g_autoptr(outcome) correct =
        shell("linksoak run %s --json --rom \"$ROMS/%s\"", file, exhibit->correct_rom);
    assert_verdict(correct, "pass");
}

int main(void) {
    struct CMUnitTest tests[G_N_ELEMENTS(exhibits)];
    for (size_t i = 0; i < G_N_ELEMENTS(exhibits); i++) {
        tests[i] = (struct CMUnitTest){
            .name = exhibits[i].scenario,
            .test_func = shows_its_bug,
            .initial_state = &exhibits[i],
        };
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
