/* The game as the consoles run it. */
#include "shell/screens.h"
#include "support.h"
#include "workout.h"

#define METER "--peek frame_meter.missed --peek frame_meter.worst_line"
#define CHOOSE_LADDER "--press p1:DOWN@30+2 --press p1:A@40+2"

enum {
    GB_LINES = 154,
    GBA_LINES = 228,
};

/* sdcc 4.2 miscompiles some innocent code, and which code depends on its flags. */
static void every_compiler_builds_the_same_engine(UNUSED_STATE) {
    struct workout expected = {0};
    work_out(&expected);
    assert_true(expected.matches >= 4);
    static const char *const runs[] = {"workout.gb --frames 10000", "workout.gba --frames 400"};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(outcome) result =
            shell("linksoak run $PROBES/%s --cable none --peek workout --json", runs[i]);
        const uint64_t found = peeked(result, "workout", 0);
        assert_memory_equal(&found, &expected, sizeof expected);
    }
}

static void linked_matches_hold_sixty_frames_a_second(UNUSED_STATE) {
    static const char *const roms[] = {"classic.gb", "hardened.gb", "messages.gba", "hardened.gba"};
    for (size_t i = 0; i < G_N_ELEMENTS(roms); i++) {
        g_autoptr(outcome) result =
            shell("linksoak run $ROMS/clash-%s --frames 4000 --press p1:START@30+5 "
                  "--press p2:START@31+5 --random-input --tick game.tick --sync game " METER
                  " --peek game.tick --peek game.matches_played --json",
                  roms[i]);
        assert_verdict(result, "pass");
        for (uint32_t player = 0; player < 2; player++) {
            assert_true(peeked(result, "game.matches_played", player) >= 1);
            assert_int_equal(peeked(result, "frame_meter.missed", player), 0);
            /* All but the frames of the title, the handshake and the sync points. */
            assert_in_range(peeked(result, "game.tick", player), 3850, 4000);
        }
    }
}

static void the_ladder_leaves_thirty_percent_and_the_shared_state_alone(UNUSED_STATE) {
    static const struct {
        const char *console;
        unsigned lines;
    } consoles[] = {{"gb", GB_LINES}, {"gba", GBA_LINES}};
    for (size_t i = 0; i < G_N_ELEMENTS(consoles); i++) {
        g_autoptr(outcome) result =
            shell("linksoak run $ROMS/clash-hardened.%s --cable none --frames 1500 " CHOOSE_LADDER
                  " --random-input " METER " --peek screen --peek game.random --json",
                  consoles[i].console);
        assert_int_equal(peeked(result, "screen", 0), SCREEN_LADDER);
        assert_int_equal(peeked(result, "game.random", 0), 0);
        assert_int_equal(peeked(result, "frame_meter.missed", 0), 0);
        assert_in_range(peeked(result, "frame_meter.worst_line", 0), 10,
                        consoles[i].lines * 7 / 10);
    }
}

static void the_meter_counts_overruns(UNUSED_STATE) {
    static const char *const consoles[] = {"gb", "gba"};
    for (size_t i = 0; i < G_N_ELEMENTS(consoles); i++) {
        g_autoptr(outcome) result =
            shell("linksoak run $PROBES/dawdle.%s --cable none --frames 60 " METER " --json",
                  consoles[i]);
        assert_int_equal(peeked(result, "frame_meter.missed", 0), 3);
        assert_int_equal(peeked(result, "frame_meter.worst_line", 0), UINT8_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compiler_builds_the_same_engine),
        cmocka_unit_test(linked_matches_hold_sixty_frames_a_second),
        cmocka_unit_test(the_ladder_leaves_thirty_percent_and_the_shared_state_alone),
        cmocka_unit_test(the_meter_counts_overruns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
