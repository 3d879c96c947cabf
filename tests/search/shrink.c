#include "relay.h"

static outcome *shrink(const char *flags) {
    outcome *result = shell("linksoak shrink " RELAY "%s --json --no-report", flags);
    assert_int_equal(result->status, 1);
    assert_int_equal(length_at(result, "/failures"), 1);
    return result;
}

static outcome *file_of(const outcome *shrunk) {
    return shell("cat %s", text_at(shrunk, "/failures/0/scenario"));
}

/* Every earlier drop moves the fragile word to a later transfer. */
static void one_drop_among_hundreds_is_found(UNUSED_STATE) {
    g_autoptr(outcome) soak = shell("linksoak soak " RELAY "--sync recovery --time 5s --drop 30%% "
                                    "--seeds 6 --random-input --json");
    assert_verdict(soak, "desync");
    assert_true(number_at(soak, "/failures/0/found_faults") >= 200);
    assert_int_equal(number_at(soak, "/failures/0/shrunk_faults"), 1);

    const char *path = text_at(soak, "/failures/0/scenario");
    g_autoptr(outcome) here = shell("linksoak run %s --json", path);
    g_autoptr(outcome) there = shell("mkdir -p a/b; cd a/b; linksoak run ../../%s --json", path);
    assert_verdict(there, "desync");
    assert_int_equal(number_at(there, "/faults/drop"), 1);
    assert_int_equal(number_at(there, "/first_bad_tick"), 700);
    assert_string_equal(text_at(here, "/digest"), text_at(there, "/digest"));

    g_autoptr(outcome) cured = shell("linksoak run %s --sync sound --json", path);
    assert_verdict(cured, "pass");
}

static void faults_of_other_kinds_go(UNUSED_STATE) {
    g_autoptr(outcome) shrunk = shrink("--sync tally.odd --time 3s --drop 2% --latency 1ms "
                                       "--jitter 500us --fault busy-cpu --fault 'drift by=90ppm'");
    assert_int_equal(length_at(shrunk, "/failures/0/rules"), 1);
    assert_contains(text_at(shrunk, "/failures/0/rules/0"), "drop at=");
}

static void a_fault_is_made_mild_and_the_run_short(UNUSED_STATE) {
    g_autoptr(outcome) shrunk = shrink("--sync window --time 60s --latency 6.7ms");
    assert_int_equal(number_at(shrunk, "/failures/0/shrunk_faults"), 1);
    assert_contains(text_at(shrunk, "/failures/0/rules/0"), "by=5ms");
    assert_string_equal(text_at(shrunk, "/failures/0/physical"), "false");
    g_autoptr(outcome) file = file_of(shrunk);
    assert_contains(file->out, "frames: 6");
}

static void it_says_when_no_fault_is_needed_and_keeps_one_press(UNUSED_STATE) {
    g_autoptr(outcome) shrunk = shrink("--sync combo --time 60s --drop 5% --random-input");
    assert_int_equal(number_at(shrunk, "/failures/0/shrunk_faults"), 0);
    assert_contains(text_at(shrunk, "/failures/0/needs"), "no cable fault");
    g_autoptr(outcome) lines =
        shell("grep -cE 'random|fault.:|p[12]:.*@' %s", text_at(shrunk, "/failures/0/scenario"));
    assert_string_equal(lines->out, "1\n");
    g_autoptr(outcome) replay = shell("%s --json", text_at(shrunk, "/failures/0/command"));
    assert_verdict(replay, "desync");
}

static void a_shrunk_file_is_left_alone_and_shrinks_no_further(UNUSED_STATE) {
    g_autoptr(outcome) first = shrink("--sync tally --time 2s --drop 3%");
    g_autoptr(outcome) before = file_of(first);
    g_autoptr(outcome) second =
        shell("linksoak shrink %s --json", text_at(first, "/failures/0/scenario"));
    g_autoptr(outcome) after = file_of(first);
    assert_string_equal(before->out, after->out);
    assert_string_equal(text_at(first, "/failures/0/rules"), text_at(second, "/failures/0/rules"));
}

static void an_unshrunk_file_has_the_digest_of_its_run(UNUSED_STATE) {
    g_autoptr(outcome) soak = shell("linksoak soak " RELAY "--sync tally --time 2s --survive "
                                    "drop,jitter,hog,unplug,drift --seeds 8 --no-shrink --out raw");
    g_autoptr(outcome) replays = shell(
        "for file in raw/desync*.yaml; do digest=$(linksoak run $file --json | grep '\"digest' | "
        "cut -d'\"' -f4); grep -q \"desync.*${digest:-none}\" raw/runs.jsonl || exit 1; done");
    assert_int_equal(soak->status, 1);
    assert_int_equal(replays->status, 0);
}

static void an_unmet_reach_keeps_its_input_and_its_time(UNUSED_STATE) {
    g_autoptr(outcome) shrunk =
        shrink(STALLS "--sync sound --time 2s --reach 'tick > 200' --fault 'drop at=100 burst=9' "
                      "--fault 'unplug from=500ms for=1.9s'");
    assert_verdict(shrunk, "violation");
    assert_contains(text_at(shrunk, "/failures/0/rules/0"), "unplug");
    g_autoptr(outcome) cured = shell("linksoak run %s --fault 'drop at=9' --json",
                                     text_at(shrunk, "/failures/0/scenario"));
    g_autoptr(outcome) file = file_of(shrunk);
    assert_verdict(cured, "pass");
    assert_contains(file->out, "reach:");
    assert_contains(file->out, "START");
}

static void a_file_that_is_cut_short_is_not_held_to_a_reach(UNUSED_STATE) {
    g_autoptr(outcome) shrunk = shrink("--sync tally --time 9s --reach 'tick > 2000' --drop 5%");
    g_autoptr(outcome) cured =
        shell("linksoak run %s --sync sound --json", text_at(shrunk, "/failures/0/scenario"));
    assert_verdict(cured, "pass");
}

static void faults_that_waited_for_a_condition_are_spelled_out(UNUSED_STATE) {
    g_autoptr(outcome) shrunk = shrink("--sync tally --time 2s --faults-after 'tick > 300' --drop "
                                       "9% --fault 'blank at=1' --fault ram-noise");
    assert_int_equal(length_at(shrunk, "/notices"), 1);
    assert_contains(text_at(shrunk, "/notices/0"), "'blank at=1'");
    g_autoptr(outcome) file = file_of(shrunk);
    g_autoptr(outcome) replay = shell("%s --json", text_at(shrunk, "/failures/0/command"));
    assert_null(strstr(file->out, "faults-after"));
    assert_true(number_at(replay, "/first_bad_tick") > 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_that_waited_for_a_condition_are_spelled_out),
        cmocka_unit_test(an_unmet_reach_keeps_its_input_and_its_time),
        cmocka_unit_test(a_file_that_is_cut_short_is_not_held_to_a_reach),
        cmocka_unit_test(one_drop_among_hundreds_is_found),
        cmocka_unit_test(faults_of_other_kinds_go),
        cmocka_unit_test(a_fault_is_made_mild_and_the_run_short),
        cmocka_unit_test(it_says_when_no_fault_is_needed_and_keeps_one_press),
        cmocka_unit_test(a_shrunk_file_is_left_alone_and_shrinks_no_further),
        cmocka_unit_test(an_unshrunk_file_has_the_digest_of_its_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
