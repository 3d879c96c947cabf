/* Menus, rounds, the ladder, and what holds however the buttons are mashed. */
#include "game/cpu.h"
#include "masher.h"
#include "ring.h"

#include <string.h>

enum {
    SEEDS = 300,
    ONE_MINUTE = 3584, /* At 59.73 frames a second. */
};

static void tap(uint8_t pad_1, uint8_t pad_2) {
    hold(1, pad_1, pad_2);
    hold(1, 0, 0);
}

static void time_out_with(uint8_t health_1, uint8_t health_2) {
    wait_for(PHASE_FIGHT);
    p1->health = health_1;
    p2->health = health_2;
    wait_for(PHASE_ROUND_END);
    assert_false(game.knockout);
    hold(ROUND_END_TICKS, 0, 0);
}

static void menus_choose_fighters_and_a_stage(void **state) {
    (void)state;
    game_start(&game, GAME_VERSUS, 1);
    tap(PAD_A, PAD_A);
    assert_false(p1->ready || p2->ready);
    hold(MENU_DEAF_TICKS, 0, 0);
    tap(PAD_LEFT, PAD_RIGHT);
    tap(PAD_A, 0);
    tap(PAD_RIGHT, 0);
    hold(200, 0, 0);
    assert_int_equal(game.phase, PHASE_FIGHTER_SELECT);
    tap(0, PAD_START);
    wait_for(PHASE_STAGE_SELECT);
    hold(MENU_DEAF_TICKS, 0, 0);
    tap(PAD_RIGHT, 0);
    tap(0, PAD_RIGHT);
    tap(0, PAD_A);
    assert_int_equal(game.phase, PHASE_ROUND_INTRO);
    assert_int_equal(p1->kind, FIGHTER_FLUX);
    assert_int_equal(p2->kind, FIGHTER_PICO);
    assert_int_equal(game.stage, STAGE_DYNAMO);
}

static void a_knockout_ends_the_round_and_two_end_the_match(void **state) {
    (void)state;
    face_off(FIGHTER_VOLT, FIGHTER_VOLT, 20);
    p1->health = 1;
    hold(6, 0, PAD_A);
    assert_int_equal(game.phase, PHASE_ROUND_END);
    assert_true(game.knockout);
    assert_int_equal(p2->rounds_won, 1);
    wait_for(PHASE_FIGHT);
    assert_int_equal(p1->health, FULL_HEALTH);
    time_out_with(10, 11);
    assert_int_equal(game.phase, PHASE_RESULT);
    assert_int_equal(game.winner, WINNER_PLAYER_2);
    assert_int_equal(game.matches_played, 1);
    wait_for(PHASE_FIGHTER_SELECT);
}

static void a_double_knockout_is_a_draw(void **state) {
    (void)state;
    face_off(FIGHTER_VOLT, FIGHTER_VOLT, 20);
    p1->health = 1;
    p2->health = 3;
    hold(6, PAD_A, PAD_A);
    assert_int_equal(game.phase, PHASE_ROUND_END);
    assert_int_equal(game.winner, WINNER_DRAW);
    assert_int_equal(p1->rounds_won + p2->rounds_won, 0);
}

static void after_three_rounds_the_more_wins_take_it(void **state) {
    (void)state;
    for (uint8_t last_health = 5; last_health <= 6; last_health++) {
        face_off(FIGHTER_VOLT, FIGHTER_OHM, 60);
        time_out_with(9, 8);
        time_out_with(7, 7);
        assert_int_equal(game.phase, PHASE_ROUND_INTRO);
        time_out_with(5, last_health);
        assert_int_equal(game.phase, PHASE_RESULT);
        assert_int_equal(game.winner, last_health == 5 ? WINNER_PLAYER_1 : WINNER_DRAW);
    }
}

static void start_ladder(uint8_t kind) {
    game_start(&game, GAME_LADDER, 1);
    p1->kind = kind;
    hold(MENU_DEAF_TICKS, 0, 0);
    tap(PAD_A, 0);
    wait_for(PHASE_FIGHT);
}

static void the_ladder_meets_everyone_and_ends(void **state) {
    (void)state;
    static const uint8_t opponents[] = {FIGHTER_FLUX, FIGHTER_VOLT, FIGHTER_OHM, FIGHTER_PICO};
    start_ladder(FIGHTER_PICO);
    for (unsigned rung = 0; rung < LADDER_RUNGS; rung++) {
        time_out_with(2, 1);
        assert_int_equal(p2->kind, opponents[rung]);
        time_out_with(2, 1);
    }
    wait_for(PHASE_LADDER_OVER);
    assert_int_equal(game.rung, LADDER_RUNGS);
}

static void the_computer_beats_an_idle_player(void **state) {
    (void)state;
    for (unsigned kind = 0; kind < FIGHTER_KINDS; kind++) {
        struct cpu cpu;
        cpu_start(&cpu, kind);
        start_ladder(kind);
        while (game.phase != PHASE_RESULT) {
            hold(1, 0, cpu_pad(&cpu, &game));
        }
        assert_int_equal(p2->rounds_won, ROUNDS_TO_WIN);
        wait_for(PHASE_LADDER_OVER);
        assert_int_equal(game.rung, 0);
    }
}

static void assert_sane(const struct fighter *fighter) {
    assert_in_range(fighter->x, ARENA_LEFT, ARENA_RIGHT);
    assert_in_range(fighter->y, 0, 80);
    assert_in_range(fighter->health, 0, FULL_HEALTH);
    assert_in_range(fighter->action, 0, ACTION_COUNT - 1);
    assert_in_range(fighter->kind, 0, FIGHTER_KINDS - 1);
    assert_true(!fighter->y || fighter->action >= ACTION_JUMP);
}

static void mashing_finishes_a_match_within_a_minute(void **state) {
    (void)state;
    uint32_t actions_seen = 0;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct masher one = {.random = (uint16_t)seed};
        struct masher other = {.random = (uint16_t)(seed + 30000)};
        unsigned sync_points = 0;
        game_start(&game, GAME_VERSUS, 1);
        for (unsigned tick = 1; !game.matches_played; tick++) {
            sync_points += game_at_sync_point(&game);
            hold(1, mash(&one), mash(&other));
            assert_int_equal(game.tick, tick);
            assert_true(game.pads[0] == one.pad && game.pads[1] == other.pad);
            assert_in_range(tick, 1, ONE_MINUTE);
            assert_sane(p1);
            assert_sane(p2);
            actions_seen |= 1U << p1->action;
        }
        assert_int_equal(sync_points, 1 + game.round);
    }
    assert_int_equal(actions_seen, (1U << ACTION_COUNT) - 1);
}

static uint8_t mirror(uint8_t pad) {
    return (uint8_t)((pad & ~(PAD_LEFT | PAD_RIGHT)) | (pad & PAD_LEFT ? PAD_RIGHT : 0) |
                     (pad & PAD_RIGHT ? PAD_LEFT : 0));
}

static void assert_mirrored(const struct fighter *fighter, const struct fighter *image) {
    assert_int_equal(fighter->x, 2 * ARENA_MIDDLE - image->x);
    assert_int_equal(fighter->y, image->y);
    assert_int_equal(fighter->action, image->action);
    assert_int_equal(fighter->health, image->health);
}

static void neither_side_has_the_advantage(void **state) {
    (void)state;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct masher one = {.random = (uint16_t)seed};
        struct masher other = {.random = (uint16_t)(seed + 30000)};
        face_off(seed / 4 % 4, seed % 4, 30);
        struct game swapped = game;
        face_off(seed % 4, seed / 4 % 4, 30);
        while (game.phase != PHASE_RESULT) {
            hold(1, mash(&one), mash(&other));
            game_step(&swapped, mirror(other.pad), mirror(one.pad));
            assert_mirrored(p1, &swapped.fighters[1]);
            assert_mirrored(p2, &swapped.fighters[0]);
        }
    }
}

static void a_session_owes_nothing_to_the_last(void **state) {
    (void)state;
    struct game dirty;
    memset(&dirty, 0xA5, sizeof dirty);
    game_start(&dirty, GAME_VERSUS, 7);
    memset(&game, 0, sizeof game);
    game_start(&game, GAME_VERSUS, 7);
    assert_memory_equal(&dirty, &game, sizeof game);
}

static void the_checksum_notices_one_wrong_pad(void **state) {
    (void)state;
    static const uint8_t keys[] = {PAD_A, PAD_B, PAD_LEFT, PAD_RIGHT, PAD_UP, PAD_DOWN};
    for (unsigned i = 0; i < 2 * sizeof keys; i++) {
        face_off(FIGHTER_VOLT, FIGHTER_OHM, 60);
        struct game other = game;
        hold(1, 0, 0);
        game_step(&other, i % 2 ? keys[i / 2] : 0, i % 2 ? 0 : keys[i / 2]);
        assert_int_not_equal(game_checksum(&game), game_checksum(&other));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(menus_choose_fighters_and_a_stage),
        cmocka_unit_test(a_knockout_ends_the_round_and_two_end_the_match),
        cmocka_unit_test(a_double_knockout_is_a_draw),
        cmocka_unit_test(after_three_rounds_the_more_wins_take_it),
        cmocka_unit_test(the_ladder_meets_everyone_and_ends),
        cmocka_unit_test(the_computer_beats_an_idle_player),
        cmocka_unit_test(mashing_finishes_a_match_within_a_minute),
        cmocka_unit_test(neither_side_has_the_advantage),
        cmocka_unit_test(a_session_owes_nothing_to_the_last),
        cmocka_unit_test(the_checksum_notices_one_wrong_pad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
