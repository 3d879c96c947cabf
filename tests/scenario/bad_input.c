/* Input as people bring it: read like a clean file, or refused with the place and the cure. */
#include "support.h"

#include <string.h>

static const char CLEAN[] = "rom: halts.gb\nframes: 30\npress: [p1:A@0+30]\ntick: tick\n"
                            "sync: [state]\nlatency: 500us\nfaults:\n  - drop rate=5% from=2f\n";

static int copy_roms(UNUSED_STATE) {
    g_autoptr(outcome) result = shell("cp \"$PROBES\"/halts.* .");
    return result->status;
}

static void untidy_files_run_like_clean_ones(UNUSED_STATE) {
    static const char *const untidy[] = {
        "\xEF\xBB\xBFrom: halts.gb\r\nframes: 30\r\npress: p1:A@0+30\r\ntick: tick\r\n"
        "sync: state\r\nlatency: 500us\r\nfault: drop rate=5% from=2f\r\n",
        "# mine\n---\n\nROM: 'd\u00e9j\u00e0 vu/halts.gb'  # here\nTime: 30 F\nPress:\n"
        "- 'P1: a @ 0 + 30'\nTick: tick\nSync: [state]\nLatency: 0.5 MS\npeek:\n"
        "Faults: ['Drop Rate = 5 % From = 2 f']\n\n",
    };
    write_scratch("clean.yaml", CLEAN);
    g_autoptr(outcome) clean = shell("mkdir 'd\u00e9j\u00e0 vu' && cp halts.* 'd\u00e9j\u00e0 vu' "
                                     "&& linksoak run clean.yaml --json");
    assert_verdict(clean, "pass");
    for (size_t index = 0; index < G_N_ELEMENTS(untidy); index++) {
        write_scratch("untidy.yaml", untidy[index]);
        g_autoptr(outcome) result = shell("linksoak run untidy.yaml --json");
        assert_string_equal(text_at(result, "/digest"), text_at(clean, "/digest"));
    }
    g_autoptr(outcome) zipped = shell("cmake -E tar cf game.zip --format=zip halts.gb && linksoak "
                                      "run clean.yaml game.zip --symbols halts.cdb --json");
    assert_string_equal(text_at(zipped, "/digest"), text_at(clean, "/digest"));
}

static void flags_override_the_file(UNUSED_STATE) {
    write_scratch("clean.yaml", CLEAN);
    g_autoptr(outcome) result =
        shell("linksoak run clean.yaml --time 1s --latency 0 --fault 'blank at=3 to=p1' --json");
    assert_int_equal(number_at(result, "/frames"), 60);
    assert_int_equal(json_object_object_length(json_at(result, "/faults")), 1);
    assert_int_equal(number_at(result, "/faults/blank"), 1);
}

static void assert_refused(const char *command, const char *message) {
    g_autoptr(outcome) result = shell("%s", command);
    assert_contains(result->err, message);
    assert_int_equal(result->status, 2);
    assert_string_equal(result->out, "");
}

static void a_bad_file_names_the_place(UNUSED_STATE) {
    static const char *const cases[][2] = {
        {"drop: 5\n", "bad.yaml:2:7: drop: '5' needs a percent sign"},
        {"latency: 1,5ms\n", "bad.yaml:2:10: latency: '1,5ms' has a comma"},
        {"latency: 2\n", "needs a unit of time"},
        {"sync:\n\t- state\n", "bad.yaml:3:1: YAML does not take a tab"},
        {"jiter: 1ms\n", "bad.yaml:2:1: 'jiter' is not a key of a scenario. Did you mean 'jitter'"},
        {"seed: 1\nseed: 2\n", "bad.yaml:3:1: line 2 already gives seed"},
        {"time: 1s\nframes: 9\n", "line 2 already gives time"},
        {"seed: &a 1\ntime: *a\n", "aliases are not read"},
        {"sync: [[[[[[a]]]]]]\n", "bad.yaml:2:8: sync takes a value or a list"},
        {"version: 2\n", "this linksoak reads version 1"},
        {"faults: [drop rate=1% to=p3]\n", "'p3' is not a console of this run"},
        {"press: p1:L@3\n", "'L' is not a key of this console"},
        {"tick: tikc\n", "Did you mean 'tick'"},
        {"tick: tick\nsync: 0x0100:4\n", "is not all in the Game Boy's RAM"},
        {"sync: state\n", "compared at equal ticks"},
        {"seed: 1\n---\nseed: 2\n", "a second scenario starts here"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autofree char *text = g_strconcat("rom: halts.gb\n", cases[index][0], NULL);
        write_scratch("bad.yaml", text);
        assert_refused("linksoak run bad.yaml --json", cases[index][1]);
    }
}

static void a_bad_command_says_what_to_do(UNUSED_STATE) {
    static const char *const cases[][2] = {
        {"linksoak rnu", "Did you mean 'run'"},
        {"linksoak run", "no ROM is given"},
        {"linksoak run halts.gb --latncy 1ms", "Did you mean 'latency'"},
        {"linksoak run halts.gb --drop", "--drop needs a value"},
        {"linksoak run missing.gb", "cannot open the ROM missing.gb"},
        {": > empty.gb; linksoak run empty.gb", "empty.gb is empty"},
        {"head -c 9000 halts.gb > short.gb; linksoak run short.gb", "short.gb is cut short"},
        {"linksoak run halts.map", "not a Game Boy or GBA ROM"},
        {"linksoak run halts.gb halts.gba", "Their ports do not link"},
        {"linksoak run halts.gb --players 3", "DMG-07"},
        {"linksoak run halts.gba --players 5", "from 1 to 4"},
        {"head -c 5000 halts.gb > odd.sav; linksoak run halts.gb --save odd.sav", "no save has"},
        {"truncate -s 1G big.yaml; linksoak run big.yaml", "the limit is 16"},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        assert_refused(cases[index][0], cases[index][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_run_like_clean_ones),
        cmocka_unit_test(flags_override_the_file),
        cmocka_unit_test(a_bad_file_names_the_place),
        cmocka_unit_test(a_bad_command_says_what_to_do),
    };
    return cmocka_run_group_tests(tests, copy_roms, NULL);
}
