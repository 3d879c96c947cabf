/* The rules of a fight, a move at a time. */
#include "ring.h"

enum {
    CLOSE = 20,
    FAR = 100,
    SETTLE = 70,
    /* For player 2, who faces left. */
    GUARD = PAD_RIGHT,
    LOW_GUARD = PAD_RIGHT | PAD_DOWN,
};

static void volts(uint8_t gap) {
    face_off(FIGHTER_VOLT, FIGHTER_VOLT, gap);
}

static int damage_taken(const struct fighter *fighter) {
    return FULL_HEALTH - fighter->health;
}

/* A lucky hit does two more. */
static void assert_hit_by(const struct fighter *target, const struct fighter *attacker,
                          uint8_t action) {
    const int damage = attack_of(attacker->kind, action)->damage;
    assert_true(damage_taken(target) == damage || damage_taken(target) == damage + 2);
}

/* Player 1 attacks and player 2 holds `guard`, from the last moment so as not to walk away. */
static uint8_t attack(uint8_t keys, uint8_t guard) {
    uint8_t events = hold(1, keys, guard & PAD_DOWN);
    while (p1->clock + 1 < attack_of(p1->kind, p1->action)->strikes_at) {
        events |= hold(1, 0, guard & PAD_DOWN);
    }
    return events | hold(SETTLE, 0, guard);
}

static void cast(uint8_t pad_2) {
    hold(2, PAD_DOWN, pad_2);
    hold(2, PAD_DOWN | PAD_RIGHT, pad_2);
    hold(1, PAD_RIGHT | PAD_A, pad_2);
}

static void walks_at_its_own_speed(void **state) {
    (void)state;
    for (unsigned kind = 0; kind < FIGHTER_KINDS; kind++) {
        face_off(kind, kind, 80);
        hold(10, PAD_RIGHT, PAD_RIGHT);
        assert_int_equal(p1->x, 40 + 5 * builds[kind].advance);
        assert_int_equal(p2->x, 120 + 5 * builds[kind].retreat);
    }
}

static void opposite_keys_cancel(void **state) {
    (void)state;
    volts(60);
    hold(10, PAD_LEFT | PAD_RIGHT, PAD_LEFT | PAD_RIGHT);
    assert_int_equal(p1->x, 50);
    assert_int_equal(p2->x, 110);
}

static void walls_and_bodies_stop_a_walk(void **state) {
    (void)state;
    volts(60);
    hold(200, PAD_RIGHT, 0);
    assert_int_equal(p2->x, ARENA_RIGHT);
    assert_in_range(p2->x - p1->x, 2 * BODY_HALF_WIDTH, 2 * BODY_HALF_WIDTH + 1);
}

static void a_jump_crosses_over_and_both_turn(void **state) {
    (void)state;
    for (unsigned kind = 0; kind < FIGHTER_KINDS; kind++) {
        face_off(kind, FIGHTER_VOLT, 16);
        hold(15, PAD_UP | PAD_RIGHT, 0);
        assert_true(p1->y > 30);
        hold(SETTLE, 0, 0);
        assert_int_equal(p1->y, 0);
        assert_true(p1->x > p2->x && p1->faces_left && !p2->faces_left);
    }
}

static void each_strike_reaches_exactly_as_far_as_its_hit_box(void **state) {
    (void)state;
    static const uint8_t keys[] = {PAD_A, PAD_B, PAD_DOWN | PAD_A, PAD_DOWN | PAD_B};
    for (unsigned kind = 0; kind < FIGHTER_KINDS; kind++) {
        for (unsigned i = 0; i < sizeof keys; i++) {
            const uint8_t limit = attack_of(kind, ACTION_PUNCH + i)->reach + BODY_HALF_WIDTH;
            face_off(kind, FIGHTER_PICO, limit);
            attack(keys[i], 0);
            assert_hit_by(p2, p1, ACTION_PUNCH + i);
            face_off(kind, FIGHTER_PICO, limit + 1);
            attack(keys[i], 0);
            assert_int_equal(damage_taken(p2), 0);
        }
    }
}

static void a_crouch_ducks_a_punch_and_not_a_kick(void **state) {
    (void)state;
    volts(CLOSE);
    attack(PAD_A, PAD_DOWN);
    assert_int_equal(damage_taken(p2), 0);
    attack(PAD_B, PAD_DOWN);
    assert_hit_by(p2, p1, ACTION_KICK);
}

static void a_hit_stuns_and_knocks_back(void **state) {
    (void)state;
    volts(CLOSE);
    const uint8_t x = p2->x;
    assert_true(hold(5, PAD_A, 0) & EVENT_HIT);
    hold(game.freeze + attack_of(FIGHTER_VOLT, ACTION_PUNCH)->stun - 1U, 0, PAD_UP);
    assert_int_equal(p2->action, ACTION_HURT);
    assert_true(p2->x >= x + 8);
    hold(2, 0, PAD_UP);
    assert_int_equal(p2->action, ACTION_JUMP);
}

static void holding_back_blocks(void **state) {
    (void)state;
    volts(CLOSE);
    assert_int_equal(attack(PAD_B, GUARD), EVENT_SWING | EVENT_BLOCK);
    assert_int_equal(damage_taken(p2), 0);
}

static void a_sweep_must_be_blocked_low_and_topples(void **state) {
    (void)state;
    volts(CLOSE);
    assert_int_equal(attack(PAD_DOWN | PAD_B, LOW_GUARD), EVENT_SWING | EVENT_BLOCK);
    volts(CLOSE);
    assert_int_equal(attack(PAD_DOWN | PAD_B, GUARD), EVENT_SWING | EVENT_HIT | EVENT_FALL);
}

static uint8_t jump_kick_in_the_corner(uint8_t guard) {
    volts(CLOSE);
    p2->x = ARENA_RIGHT;
    p1->x = ARENA_RIGHT - CLOSE;
    hold(1, PAD_UP, guard);
    hold(24, 0, guard);
    return hold(SETTLE, PAD_B, guard) & (EVENT_HIT | EVENT_BLOCK);
}

static void a_jump_kick_must_be_blocked_high(void **state) {
    (void)state;
    assert_int_equal(jump_kick_in_the_corner(GUARD), EVENT_BLOCK);
    assert_int_equal(jump_kick_in_the_corner(LOW_GUARD), EVENT_HIT);
}

static void a_throw_beats_a_block_and_misses_a_jump(void **state) {
    (void)state;
    volts(16);
    assert_true(attack(PAD_RIGHT | PAD_A, LOW_GUARD) & EVENT_FALL);
    assert_hit_by(p2, p1, ACTION_THROW);
    volts(16);
    attack(PAD_RIGHT | PAD_A, PAD_UP);
    assert_int_equal(damage_taken(p2), 0);
}

static void out_of_range_a_throw_is_a_punch(void **state) {
    (void)state;
    face_off(FIGHTER_VOLT, FIGHTER_OHM, 26);
    hold(1, PAD_RIGHT | PAD_A, PAD_LEFT | PAD_A);
    assert_int_equal(p1->action, ACTION_PUNCH);
    assert_int_equal(p2->action, ACTION_THROW);
}

static void equal_throws_break_and_equal_punches_trade(void **state) {
    (void)state;
    volts(16);
    hold(1, PAD_RIGHT | PAD_A, PAD_LEFT | PAD_A);
    hold(SETTLE, 0, 0);
    assert_int_equal(damage_taken(p1) + damage_taken(p2), 0);
    assert_true(p2->x - p1->x > 24);
    volts(CLOSE);
    hold(SETTLE, PAD_A, PAD_A);
    assert_hit_by(p1, p2, ACTION_PUNCH);
    assert_int_equal(p1->health, p2->health);
}

static void the_fallen_cannot_be_hit(void **state) {
    (void)state;
    volts(CLOSE);
    begin_action(p2, ACTION_DOWN);
    assert_false(hold(20, PAD_DOWN | PAD_B, 0) & EVENT_HIT);
    hold(SETTLE, 0, 0);
    assert_int_equal(p2->action, ACTION_STAND);
}

static void down_forward_punch_casts_a_shot(void **state) {
    (void)state;
    for (unsigned kind = 0; kind < FIGHTER_KINDS; kind++) {
        face_off(kind, FIGHTER_VOLT, 70);
        cast(0);
        assert_int_equal(p1->action, ACTION_CAST);
        hold(2 * SETTLE, 0, 0);
        assert_hit_by(p2, p1, ACTION_CAST);
    }
}

static void a_slow_motion_or_a_second_shot_is_a_punch(void **state) {
    (void)state;
    volts(FAR);
    hold(2, PAD_DOWN, 0);
    hold(15, PAD_RIGHT, 0);
    hold(1, PAD_RIGHT | PAD_A, 0);
    assert_int_equal(p1->action, ACTION_PUNCH);
    face_off(FIGHTER_FLUX, FIGHTER_VOLT, FAR);
    cast(0);
    hold(35, 0, 0);
    cast(0);
    assert_int_equal(p1->action, ACTION_PUNCH);
}

static void a_blocked_shot_chips_and_never_knocks_out(void **state) {
    (void)state;
    volts(60);
    p2->health = 2;
    for (int shot = 0; shot < 2; shot++) {
        cast(LOW_GUARD);
        assert_true(hold(SETTLE, 0, LOW_GUARD) & EVENT_BLOCK);
        assert_int_equal(p2->health, 1);
    }
}

static void shots_cancel_unless_one_passes_under(void **state) {
    (void)state;
    for (unsigned kind = FIGHTER_VOLT; kind <= FIGHTER_OHM; kind++) {
        face_off(FIGHTER_VOLT, kind, 90);
        hold(2, PAD_DOWN, PAD_DOWN);
        hold(1, PAD_RIGHT | PAD_A, PAD_LEFT | PAD_A);
        hold(SETTLE, 0, 0);
        assert_int_equal(damage_taken(p1) > 0, kind == FIGHTER_OHM);
        assert_int_equal(damage_taken(p2) > 0, kind == FIGHTER_OHM);
    }
}

static void a_button_pressed_just_before_recovery_counts(void **state) {
    (void)state;
    volts(FAR);
    hold(attack_of(FIGHTER_VOLT, ACTION_PUNCH)->ends_at - 2U, PAD_A, 0);
    hold(1, PAD_B, 0);
    hold(3, 0, 0);
    assert_int_equal(p1->action, ACTION_KICK);
}

/* The victim blocks as soon as it can, so only what lands during a stun gets through. */
static void no_fighter_can_jab_for_ever_in_the_corner(void **state) {
    (void)state;
    for (unsigned kind = 0; kind < FIGHTER_KINDS; kind++) {
        face_off(kind, FIGHTER_OHM, CLOSE);
        p2->x = ARENA_RIGHT;
        p1->x = ARENA_RIGHT - 16;
        for (unsigned tick = 0; tick < 400; tick++) {
            hold(1, tick % 2 ? PAD_A : 0, damage_taken(p2) ? GUARD : 0);
        }
        assert_in_range(damage_taken(p2), 1, FULL_HEALTH / 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_at_its_own_speed),
        cmocka_unit_test(opposite_keys_cancel),
        cmocka_unit_test(walls_and_bodies_stop_a_walk),
        cmocka_unit_test(a_jump_crosses_over_and_both_turn),
        cmocka_unit_test(each_strike_reaches_exactly_as_far_as_its_hit_box),
        cmocka_unit_test(a_crouch_ducks_a_punch_and_not_a_kick),
        cmocka_unit_test(a_hit_stuns_and_knocks_back),
        cmocka_unit_test(holding_back_blocks),
        cmocka_unit_test(a_sweep_must_be_blocked_low_and_topples),
        cmocka_unit_test(a_jump_kick_must_be_blocked_high),
        cmocka_unit_test(a_throw_beats_a_block_and_misses_a_jump),
        cmocka_unit_test(out_of_range_a_throw_is_a_punch),
        cmocka_unit_test(equal_throws_break_and_equal_punches_trade),
        cmocka_unit_test(the_fallen_cannot_be_hit),
        cmocka_unit_test(down_forward_punch_casts_a_shot),
        cmocka_unit_test(a_slow_motion_or_a_second_shot_is_a_punch),
        cmocka_unit_test(a_blocked_shot_chips_and_never_knocks_out),
        cmocka_unit_test(shots_cancel_unless_one_passes_under),
        cmocka_unit_test(a_button_pressed_just_before_recovery_counts),
        cmocka_unit_test(no_fighter_can_jab_for_ever_in_the_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
