/* Text and JSON Lines traces, and their labels. */
#include "support.h"

#include <string.h>

#define CLASSIC "linksoak run $SOURCE/examples/clash/classic-gb.yaml --no-report "
#define TALKER "linksoak run $PROBES/talker.gba --frames 16 --press p1:A@0+9 --press all:R@0+9 "

static int64_t count_lines(const char *file, const char *pattern) {
    g_autoptr(outcome) counted = shell("zgrep -cE -- '%s' %s", pattern, file);
    return g_ascii_strtoll(counted->out, NULL, 10);
}

static void a_trace_holds_every_transfer_and_fault_in_time_order(UNUSED_STATE) {
    g_autoptr(outcome) run = shell(
        "linksoak run $SOURCE/examples/clash/hardened-gba.yaml --time 3s --drop 3%% "
        "--fault 'hog rate=5%% for=1ms' --latency 1ms --json --trace t.jsonl.gz --trace t.txt");
    assert_verdict(run, "pass");
    assert_int_equal(count_lines("t.txt", " multi #"), number_at(run, "/transfers"));
    assert_int_equal(count_lines("t.jsonl.gz", "\"event\":\"transfer\".*\"delay\":16777"),
                     number_at(run, "/transfers"));
    assert_int_equal(count_lines("t.jsonl.gz", "\"kind\":\"hog\""), number_at(run, "/faults/hog"));
    assert_int_equal(count_lines("t.txt", "fault +drop at="), number_at(run, "/faults/drop"));

    g_autoptr(outcome) events = shell("echo \"[$(gzip -dc t.jsonl.gz | paste -sd,)]\"");
    assert_true(json_object_array_length(json_at(events, "")) > 500);
    int64_t last = 0;
    for (size_t index = 0; index < json_object_array_length(events->json); index++) {
        g_autofree char *pointer = g_strdup_printf("/%zu/time", index);
        assert_true(number_at(events, pointer) >= last);
        last = number_at(events, pointer);
    }
}

static void a_window_is_that_part_of_the_whole_trace(UNUSED_STATE) {
    g_autoptr(outcome) result = shell(
        CLASSIC "--time 3s --trace all.txt; " CLASSIC "--time 3s --trace part.txt "
                "--window 2s..2.5s; awk '/^#/ || $1 >= 2 && $1 < 2.5' all.txt | cmp - part.txt");
    assert_int_equal(result->status, 0);
    assert_in_range(count_lines("part.txt", " gb #"), 25, 31);
}

static void the_scheduler_leaves_no_mark_on_a_trace(UNUSED_STATE) {
    g_autoptr(outcome) result =
        shell(TALKER "--trace a.jsonl --trace a.vcd; " TALKER "--reference --trace b.jsonl "
                     "--trace b.vcd; cmp a.jsonl b.jsonl && cmp a.vcd b.vcd");
    assert_int_equal(result->status, 0);
    assert_int_equal(count_lines("a.jsonl", "\"transfer\""), 24);
}

static void a_drop_shows_what_the_master_took_it_for(UNUSED_STATE) {
    g_autoptr(outcome) run = shell(
        CLASSIC "--labels $SOURCE/examples/labels/classic.lua --fault 'drop at=200' --trace -");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "(cut off)");
    assert_contains(run->out, "got FF pad: all keys");
}

static void normal_mode_on_the_gba_cable_brings_p1_nothing(UNUSED_STATE) {
    const char *command = "linksoak run $PROBES/talker.gba --frames 16 --press p1:A@0+9 "
                          "--trace n.txt --trace n.jsonl --cable";
    g_autoptr(outcome) chained = shell("%s gba", command);
    assert_string_equal(chained->err, "");
    /* One of p2's 24 words is zero anyway. */
    assert_int_equal(count_lines("n.txt", "^ {39}got 00$"), 23);
    assert_int_equal(count_lines("n.jsonl", "misheard.:..\"player\":1,\"from\":2,\"word\":0}]"),
                     23);
    g_autoptr(outcome) crossed = shell("%s gb", command);
    assert_string_equal(crossed->err, "");
    assert_int_equal(count_lines("n.txt", "normal-8 #"), 24);
    assert_int_equal(count_lines("n.txt", "got "), 0);
}

static void a_trace_holds_hazards(UNUSED_STATE) {
    g_autoptr(outcome) run = shell("linksoak run $SOURCE/examples/zoo/late-rearm.yaml --no-report "
                                   "--trace t.jsonl --trace - | grep ' hazard  ' | head -1");
    assert_contains(run->out, "unarmed: p");
    assert_true(count_lines("t.jsonl", "\"event\":\"hazard\".*\"kind\":.*\"text\":") > 0);
}

static void each_netcode_has_labels(UNUSED_STATE) {
    static const char *const builds[][2] = {
        {"classic", "gb"}, {"messages", "gba"}, {"hardened", "gb"}, {"hardened", "gba"}};
    for (size_t index = 0; index < G_N_ELEMENTS(builds); index++) {
        g_autoptr(outcome) run =
            shell("linksoak run $ROMS/clash-%s.%s --labels $SOURCE/examples/labels/%s.lua "
                  "--time 4s --press all:START@60+5 --press p1:A,RIGHT@200+9 --trace -",
                  builds[index][0], builds[index][1], builds[index][0]);
        assert_string_equal(run->err, "");
        assert_contains(run->out, " handshake");
        assert_contains(run->out, " sync");
        assert_contains(run->out, " pad: A,RIGHT");
    }
}

static void a_labeller_keeps_state_for_each_stream(UNUSED_STATE) {
    write_scratch("count.lua", "function label(word, stream)\n"
                               "  stream.count = (stream.count or 0) + 1\n"
                               "  return ('%s %d>%d word %d'):format(stream.mode, stream.from,\n"
                               "                                     stream.player, stream.count)\n"
                               "end\n");
    g_autoptr(outcome) run =
        shell(TALKER "--labels count.lua --fault 'blank at=5 to=p2' --trace -");
    assert_contains(run->out, "multi 2>2 word 24\n");
    assert_contains(run->out, "got FFFF for p1 multi 1>2 word 5\n");
}

static void a_bad_labeller_costs_only_its_labels(UNUSED_STATE) {
    write_scratch("spin.lua", "function label(_, s) while s.transfer > 2 do end return 'ok' end");
    g_autoptr(outcome) spun = shell(TALKER "--labels spin.lua --trace t.txt");
    assert_int_equal(spun->status, 3);
    assert_contains(spun->err, "the labels stop at transfer 3");
    assert_int_equal(count_lines("t.txt", "multi #"), 24);
    assert_int_equal(count_lines("t.txt", " ok"), 2);

    write_scratch("none.lua", "function name() end");
    g_autoptr(outcome) refused = shell(TALKER "--labels none.lua");
    assert_int_equal(refused->status, 2);
    assert_contains(refused->err, "none.lua has no 'function label");
}

static void prints_and_labels_cannot_drive_the_terminal(UNUSED_STATE) {
    write_scratch("escape.lua", "function label() return '\\27[31m\\nred\\255' end");
    g_autoptr(outcome) run = shell(TALKER "--labels escape.lua --trace -");
    assert_contains(run->out, "&amp;\\x1b[2J<!--");
    assert_contains(run->out, "\\x1b[31m red");
    assert_null(strchr(run->out, '\x1b'));
    assert_true(g_utf8_validate(run->out, -1, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_holds_every_transfer_and_fault_in_time_order),
        cmocka_unit_test(a_window_is_that_part_of_the_whole_trace),
        cmocka_unit_test(the_scheduler_leaves_no_mark_on_a_trace),
        cmocka_unit_test(a_drop_shows_what_the_master_took_it_for),
        cmocka_unit_test(normal_mode_on_the_gba_cable_brings_p1_nothing),
        cmocka_unit_test(a_trace_holds_hazards),
        cmocka_unit_test(each_netcode_has_labels),
        cmocka_unit_test(a_labeller_keeps_state_for_each_stream),
        cmocka_unit_test(a_bad_labeller_costs_only_its_labels),
        cmocka_unit_test(prints_and_labels_cannot_drive_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
