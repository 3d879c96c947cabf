// The netcodes and their serial drivers, on emulated consoles.
#include "support.h"

#include "net/hardened/hardened.h"
#include "net/netcode.h"

struct build {
    const char *netcode;
    const char *console;
};

static const struct build CLASSIC = {"classic", "gb"};
static const struct build MESSAGES = {"messages", "gba"};
static const struct build HARDENED_GB = {"hardened", "gb"};
static const struct build HARDENED_GBA = {"hardened", "gba"};
static const struct build *const ALL[] = {&CLASSIC, &MESSAGES, &HARDENED_GB, &HARDENED_GBA};

static outcome *run(const struct build *build, const char *presses, const char *flags) {
    return shell("linksoak run \"$ROMS/clash-%s.%s\" --json --tick game.tick --sync game %s %s "
                 "--peek game.tick --peek net_status --peek net_player --peek frame_meter.missed",
                 build->netcode, build->console, presses, flags);
}

static outcome *play(const struct build *build, const char *flags) {
    return run(build, "--press all:START@60+5 --random-input", flags);
}

static void assert_plays(const struct build *build, const char *flags, int64_t least_ticks) {
    g_autoptr(outcome) result = play(build, flags);
    if (!g_str_equal(text_at(result, "/verdict"), "pass") ||
        number_at(result, "/ticks_compared") < least_ticks) {
        fail_msg("%s on the %s, with %s:\n%s", build->netcode, build->console, flags, result->out);
    }
}

// By the game's own counters, over the menus and a round or two.
static void a_clean_cable_runs_a_tick_every_frame(UNUSED_STATE) {
    for (size_t i = 0; i < G_N_ELEMENTS(ALL); i++) {
        g_autoptr(outcome) early = play(ALL[i], "--frames 120");
        g_autoptr(outcome) late = play(ALL[i], "--frames 1620");
        assert_verdict(late, "pass");
        const uint64_t pauses = ALL[i] == &CLASSIC ? 2 * 7 : 0; // its sync before each round
        for (uint32_t player = 0; player < 2; player++) {
            assert_in_range(peeked(late, "game.tick", player) - peeked(early, "game.tick", player),
                            1498 - pauses, 1502);
            assert_in_range(peeked(late, "frame_meter.missed", player), 0, 2);
        }
    }
}

static void either_player_may_choose_first(UNUSED_STATE) {
    const char *const presses[] = {"--press p1:START@30+5 --press p2:START@150+5",
                                   "--press p2:START@30+5 --press p1:START@150+5"};
    for (size_t i = 0; i < G_N_ELEMENTS(ALL); i++) {
        for (uint32_t first = 0; first < 2; first++) {
            g_autoptr(outcome) result = run(ALL[i], presses[first], "--time 4s");
            assert_verdict(result, "pass");
            assert_int_equal(peeked(result, "net_player", 0) + peeked(result, "net_player", 1), 1);
            if (ALL[i] == &CLASSIC) {
                assert_int_equal(peeked(result, "net_player", first), 0);
            }
        }
    }
}

static void both_may_choose_at_once_or_boot_far_apart(UNUSED_STATE) {
    for (size_t i = 0; i < G_N_ELEMENTS(ALL); i++) {
        assert_plays(ALL[i], "--time 4s --boot-skew 0", 60);
        assert_plays(ALL[i], "--time 4s --boot-skew 500us", 60);
        assert_plays(ALL[i], "--time 7s --boot-skew 3s", 60);
    }
}

static void nobody_answering_is_a_timeout(UNUSED_STATE) {
    for (size_t i = 0; i < G_N_ELEMENTS(ALL); i++) {
        g_autoptr(outcome) result =
            run(ALL[i], "--press p1:START@10+5", "--time 16s --fault 'unplug from=0s for=20s'");
        assert_int_equal(peeked(result, "net_status", 0), NET_TIMED_OUT);
    }
}

static void the_trusting_netcodes_survive_latency_but_not_drops(UNUSED_STATE) {
    const struct build *const builds[] = {&CLASSIC, &MESSAGES};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        assert_plays(builds[i], "--time 10s --latency 2ms --jitter 1ms", 450);
        g_autoptr(outcome) result = play(builds[i], "--time 15s --fault 'drop rate=5% from=2s'");
        const char *verdict = text_at(result, "/verdict");
        assert_true(g_str_equal(verdict, "desync") || g_str_equal(verdict, "hang"));
    }
}

// The faults stop after 5 s, and leave at least 3 s of play at full speed.
static void hardened_recovers_from_each_fault(UNUSED_STATE) {
    const char *const faults[] = {
        "drop rate=20%",           "drop rate=1% burst=20", "blank rate=3%",
        "corrupt rate=5%",         "slip rate=2%",          "lag by=5 rate=2%",
        "irq-late by=2ms rate=5%", "irq-lost rate=5%",      "hog for=5ms rate=5%",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *flags = g_strdup_printf("--time 8s --fault '%s until=5s'", faults[i]);
        assert_plays(&HARDENED_GB, flags, 200);
        assert_plays(&HARDENED_GBA, flags, 200);
    }
}

static void a_slave_realigns_on_a_slow_link(UNUSED_STATE) {
    assert_plays(&HARDENED_GB, "--time 10s --latency 3ms --fault 'slip at=600'", 200);
}

static void hardened_outlasts_a_short_unplug_and_reports_a_long_one(UNUSED_STATE) {
    const struct build *const builds[] = {&HARDENED_GB, &HARDENED_GBA};
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++) {
        assert_plays(builds[i], "--time 8s --fault 'unplug from=2s for=3500ms'", 150);
        g_autoptr(outcome) result = play(builds[i], "--time 7s --fault 'unplug from=2s for=9s'");
        assert_int_equal(peeked(result, "net_status", 0), NET_LOST);
        assert_int_equal(peeked(result, "net_status", 1), NET_LOST);
    }
}

static void hardened_notices_a_game_that_is_not_deterministic(UNUSED_STATE) {
    g_autoptr(outcome) result =
        shell("linksoak run \"$ROMS/zoo-uninitialised-ram.gba\" --json --time 3s "
              "--press all:START@60+5 --fault ram-noise --peek net_status");
    assert_int_equal(peeked(result, "net_status", 0), NET_DESYNCED);
    assert_int_equal(peeked(result, "net_status", 1), NET_DESYNCED);
}

static void two_to_four_play_ink(UNUSED_STATE) {
    const char *const choices[] = {"--press p1:LEFT@10+2 --press p1:LEFT@20+2",
                                   "--press p1:LEFT@10+2", ""};
    for (uint32_t players = 2; players <= HARDENED_MAX_PLAYERS; players++) {
        g_autoptr(outcome) result =
            shell("linksoak run \"$ROMS/four-player.gba\" --json --time 6s --players %u %s "
                  "--press all:START@30+5 --random-input --drop 2%% --fault 'corrupt rate=2%%' "
                  "--tick ink.tick --sync ink --peek hardened.players --peek hardened.player",
                  players, choices[players - 2]);
        assert_verdict(result, "pass");
        assert_true(number_at(result, "/ticks_compared") > 150);
        for (uint32_t player = 0; player < players; player++) {
            assert_int_equal(peeked(result, "hardened.players", player), players);
            assert_int_equal(peeked(result, "hardened.player", player), player);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_cable_runs_a_tick_every_frame),
        cmocka_unit_test(either_player_may_choose_first),
        cmocka_unit_test(both_may_choose_at_once_or_boot_far_apart),
        cmocka_unit_test(nobody_answering_is_a_timeout),
        cmocka_unit_test(the_trusting_netcodes_survive_latency_but_not_drops),
        cmocka_unit_test(hardened_recovers_from_each_fault),
        cmocka_unit_test(a_slave_realigns_on_a_slow_link),
        cmocka_unit_test(hardened_outlasts_a_short_unplug_and_reports_a_long_one),
        cmocka_unit_test(hardened_notices_a_game_that_is_not_deterministic),
        cmocka_unit_test(two_to_four_play_ink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
