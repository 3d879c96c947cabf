/* Each verdict on a ROM that deserves it, and none on one that does not. */
#include "duet.h"

#define STATE " --sync game --ignore 'game.sides[].sparkle'"
#define LOCKSTEP "--tick tick16" STATE
#define DELIVERY "--send post --receive collect"

static const char *const TICKS[] = {"tick8", "tick16", "round_tick", "advance"};

static void correct_game_passes_by_any_tick(void **console) {
    for (size_t index = 0; index < G_N_ELEMENTS(TICKS); index++) {
        g_autofree char *flags = g_strconcat("--tick ", TICKS[index], STATE, NULL);
        g_autoptr(outcome) result = duet(console, "all", FLAW_NONE, flags);
        assert_verdict(result, "pass");
        assert_in_range(number_at(result, "/ticks_compared"), 145, 160);
    }
}

static void desync_is_found_by_any_tick(void **console) {
    /* A function is sampled as it is entered, so it sees a step's damage in the next call. */
    static const int64_t first_bad[] = {20, 20, 18, FLAWED_STEP + 1};
    for (size_t index = 0; index < G_N_ELEMENTS(TICKS); index++) {
        g_autofree char *flags = g_strconcat("--tick ", TICKS[index], STATE, NULL);
        g_autoptr(outcome) result = duet(console, "p2", FLAW_CHEAT, flags);
        assert_verdict(result, "desync");
        assert_int_equal(number_at(result, "/first_bad_tick"), first_bad[index]);
        assert_string_equal(text_at(result, "/differences/0/name"), "game.sides[1].score");
        assert_int_equal(number_at(result, "/differences/0/values/1"), 200);
        assert_contains(text_at(result, "/differences/0/writers/0"), "advance (duet.c:");
        assert_contains(text_at(result, "/differences/0/writers/1"), "cheat (duet.c:");
    }
}

static void consoles_far_apart_pass_at_every_skew(void **console) {
    for (int seed = 1; seed <= 8; seed++) {
        g_autofree char *flags = g_strdup_printf("--press p1:START@100 --boot-skew 0..90f --frames "
                                                 "420 --tick age --sync age_hash --seed %d",
                                                 seed);
        g_autoptr(outcome) result = duet_idle(console, flags);
        assert_verdict(result, "pass");
        assert_true(number_at(result, "/ticks_compared") > 100);
    }
}

static void clearing_noisy_ram_is_no_desync(void **console) {
    expect(duet(console, "all", FLAW_NONE,
                LOCKSTEP " --fault ram-noise --fault 'reset to=p1,p2 from=1s'"),
           "pass", "");
}

static void only_what_is_ignored_may_differ(void **console) {
    expect(duet(console, "all", FLAW_NONE,
                "--tick tick8 --sync game --ignore 'game.sides[0].sparkle'"),
           "desync", "game.sides[1].sparkle");
    expect_refusal(duet_idle(console, LOCKSTEP " --ignore mine"), "no part of any sync");
    expect_refusal(duet_idle(console, LOCKSTEP " --ignore game"), "nothing to compare");
}

static void comparing_follows_its_condition(void **console) {
    expect(duet(console, "p2", FLAW_CHEAT, LOCKSTEP " --sync-while 'steps ~= 100'"), "pass", "");
    expect(duet(console, "p2", FLAW_CHEAT, LOCKSTEP " --sync-while 'steps > 90'"), "desync", "");
    expect(duet(console, "all", FLAW_NONE, LOCKSTEP " --sync-while false"), "inconclusive",
           "Nothing was compared");
    expect(duet(console, "all", FLAW_NONE, LOCKSTEP " --sync-while 'leads or steps < 50'"),
           "desync", "tick16");
}

static void mirrored_state_is_compared_crosswise(void **console) {
    expect(duet(console, "all", FLAW_NONE, "--tick tick8 --mirror mine=yours"), "pass", "");
    expect(duet(console, "p1", FLAW_MISCOPY, "--tick tick8 --mirror mine=yours"), "desync",
           "yours");
    expect(duet(console, "p2", FLAW_MISCOPY, "--tick tick8 --mirror mine=yours"), "desync", "mine");
}

static void hang_says_who_waits_and_where(void **console) {
    /* The Game Boy halts in line, and the GBA in a helper. */
    expect(duet(console, "p2", FLAW_SULK, "--tick tick8"), "hang",
           strcmp(*console, "gb") == 0 ? ") by a halt in sulk (duet.c:"
                                       : "p1 goes on, p2 waits in sulk (duet.c:");
    expect(duet(console, "p1", FLAW_SPIN, LOCKSTEP), "hang", "p1 waits in spin (duet.c:");
}

static void crash_is_found(void **console) {
    expect(duet(console, "p1", FLAW_CRASH, LOCKSTEP), "crash", "p1 ran an illegal instruction");
}

static void giving_up_is_no_hang(void **console) {
    expect(duet(console, "p1", FLAW_GIVE_UP, LOCKSTEP), "hang", "");
    expect(duet(console, "p1", FLAW_GIVE_UP, LOCKSTEP " --aborted 'phase == 2'"), "aborted",
           "p1 gave up");
}

static void checking_nothing_is_inconclusive(void **console) {
    expect(duet_idle(console, "--tick age --sync age_hash --always true"), "inconclusive",
           "never linked");
    expect(duet(console, "all", FLAW_NONE, ""), "inconclusive", "No check was given");
    expect(duet(console, "all", FLAW_NONE, "--tick flaw --sync game"), "inconclusive",
           "Nothing was compared");
}

static void messages_arrive_once_and_in_order(void **console) {
    expect(duet(console, "all", FLAW_NONE, DELIVERY), "pass", "");
    expect(duet(console, "p2", FLAW_DEAF, DELIVERY), "violation", "came twice");
    expect(duet(console, "all", FLAW_NONE, DELIVERY " --fault 'drop at=50'"), "violation",
           "p1 received");
    expect(duet(console, "all", FLAW_NONE, "--send post --receive cheat"), "violation",
           "never arrived");
    expect(duet(console, "all", FLAW_NONE, "--send spin --receive cheat"), "inconclusive",
           "No message");
}

static void debug_log_is_kept_and_may_be_fatal(void **console) {
    g_autoptr(outcome) clean = duet(console, "all", FLAW_NONE, LOCKSTEP);
    assert_verdict(clean, "pass");
    assert_string_equal(text_at(clean, "/log/1/text"), "playing");
    expect(duet(console, "p2", FLAW_FATAL, LOCKSTEP), "violation",
           "p2 logged a fatal message: queue 7 is full");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(correct_game_passes_by_any_tick),
        ON_BOTH(desync_is_found_by_any_tick),
        ON_BOTH(consoles_far_apart_pass_at_every_skew),
        ON_BOTH(clearing_noisy_ram_is_no_desync),
        ON_BOTH(only_what_is_ignored_may_differ),
        ON_BOTH(comparing_follows_its_condition),
        ON_BOTH(mirrored_state_is_compared_crosswise),
        ON_BOTH(hang_says_who_waits_and_where),
        ON_BOTH(crash_is_found),
        ON_BOTH(giving_up_is_no_hang),
        ON_BOTH(checking_nothing_is_inconclusive),
        ON_BOTH(messages_arrive_once_and_in_order),
        ON("gba", debug_log_is_kept_and_may_be_fatal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
