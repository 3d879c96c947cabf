/* A tick that stops on all consoles: the end of the game passes, and being stuck does not. */
#include "rom/endings.h"
#include "duet.h"

static outcome *finale(void **console, const char *command, enum ending ending, const char *flags) {
    g_autofree char *bot = g_strdup_printf("ending = %d\n", ending);
    write_scratch("ending.lua", bot);
    return shell("linksoak %s \"$PROBES\"/finale.%s --json --no-report --frames 400 --timeout 3s "
                 "--press p1:START@10 --bot ending.lua --tick tick --sync game %s",
                 command, (const char *)*console, flags);
}

static void expect_over(outcome *result) {
    assert_verdict(result, "pass");
    assert_int_equal(number_at(result, "/frames"), 400);
    assert_contains(text_at(result, "/notices/0"), "came to an end");
    outcome_free(result);
}

static void game_that_is_over_passes(void **console) {
    const enum ending last = strcmp(*console, "gba") == 0 ? ENDING_OWN_LOOP : ENDING_HANG_UP;
    for (enum ending ending = ENDING_WINNER; ending <= last; ending++) {
        expect_over(finale(console, "run", ending, ""));
        expect_over(finale(console, "run", ending, "--latency 2ms --reference"));
    }
}

static void game_that_is_stuck_hangs(void **console) {
    for (enum ending ending = ENDING_FREEZE; ending <= ENDING_TIME_OUT; ending++) {
        expect(finale(console, "run", ending, ""), "hang", "All stopped at that tick");
    }
}

static void hanging_up_on_a_wrong_word_is_no_ending(void **console) {
    expect(finale(console, "run", ENDING_NONE, "--fault 'corrupt at=100 to=p1,p2'"), "hang", "");
}

static void one_console_cannot_end_the_game(void **console) {
    write_scratch("one.lua", "if player == 2 then ending = 1 end\n");
    expect(shell("linksoak run \"$PROBES\"/finale.%s --json --no-report --frames 400 --timeout 3s "
                 "--press p1:START@10 --bot one.lua --tick tick --sync game.hash",
                 (const char *)*console),
           "hang", "p1 goes on");
}

static void sync_while_has_the_last_word(void **console) {
    expect(finale(console, "run", ENDING_WINNER, "--sync-while true"), "hang", "");
    expect(finale(console, "run", ENDING_DEADLOCK, "--sync-while 'tick < 120'"), "pass", "");
}

static void swarm_lets_a_game_end(void **console) {
    static const char *const conditions[] = {"", "--sync-while 'game.phase == 0'"};
    for (size_t index = 0; index < G_N_ELEMENTS(conditions); index++) {
        g_autofree char *flags =
            g_strconcat("--seeds 4 --jobs 1 --swarm --latency 2ms ", conditions[index], NULL);
        g_autoptr(outcome) result = finale(console, "soak", ENDING_WINNER, flags);
        assert_verdict(result, "pass");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH(game_that_is_over_passes),
        ON_BOTH(game_that_is_stuck_hangs),
        ON_BOTH(hanging_up_on_a_wrong_word_is_no_ending),
        ON_BOTH(one_console_cannot_end_the_game),
        ON_BOTH(sync_while_has_the_last_word),
        ON_BOTH(swarm_lets_a_game_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
