/* Hit boxes, shots, blocking and damage. */
#include "game/rules.h"

#include <stddef.h>

enum {
    HIT_BOX_HALF_HEIGHT = 4,
    SHOT_HALF_WIDTH = 5,
    SHOT_RANGE = 2 * ARENA_MIDDLE, /* Beyond it, in either direction, a shot is off the screen. */
    TUCKED_LEGS = 8,
    FREEZE_TICKS = 5,
    HIT_DRIFT = 4,
    BLOCK_DRIFT = 3,
    FALL_DRIFT = 3,
    FALL_LIFT = 9,
    THROW_LIFT = 14,
    BLOCK_STUN_RELIEF = 4,
    CHIP_DAMAGE = 1,
    LUCKY_DAMAGE = 2,
};

/* An attack that has connected, and is yet to be suffered. */
struct blow {
    const struct attack *attack; /* NULL when there is none. */
    uint8_t leftward;
    uint8_t y;
    bool from_shot;
};

static bool is_crouching(uint8_t action) {
    return action == ACTION_CROUCH || action == ACTION_LOW_BLOCK || action == ACTION_LOW_PUNCH ||
           action == ACTION_SWEEP;
}

static bool is_exposed_at(const struct fighter *target, uint8_t y) {
    const uint8_t action = target->action;
    const uint8_t feet = target->y;
    if (ACTION_IS_UNTOUCHABLE(action) ||
        (feet && (uint8_t)(y + HIT_BOX_HALF_HEIGHT) < (uint8_t)(feet + TUCKED_LEGS))) {
        return false;
    }
    const struct build *const build = &builds[target->kind];
    const uint8_t height = is_crouching(action) ? build->crouch_height : build->height;
    return y < (uint8_t)(feet + height + HIT_BOX_HALF_HEIGHT);
}

static bool can_be_grabbed(const struct fighter *target) {
    return !target->y && (target->action < ACTION_BLOCK || target->action > ACTION_HURT);
}

static void find_strike(struct blow *blow, struct fighter *attacker, const struct fighter *target) {
    const uint8_t action = attacker->action;
    if (action < ACTION_PUNCH || action > ACTION_THROW || attacker->landed) {
        return;
    }
    const struct attack *const attack = attack_of(attacker->kind, action);
    if (attacker->clock < attack->strikes_at || attacker->clock >= attack->recovers_at) {
        return;
    }
    /* From the attacker's middle to the target's far side: it wraps if the target is behind. */
    const uint8_t gap =
        (uint8_t)(attacker->faces_left ? attacker->x - target->x : target->x - attacker->x);
    const uint8_t y = (uint8_t)(attacker->y + attack->height);
    if ((uint8_t)(gap + BODY_HALF_WIDTH) > (uint8_t)(attack->reach + 2 * BODY_HALF_WIDTH) ||
        !is_exposed_at(target, y) || (action == ACTION_THROW && !can_be_grabbed(target))) {
        return;
    }
    attacker->landed = true;
    blow->attack = attack;
    blow->leftward = attacker->faces_left;
    blow->y = y;
    blow->from_shot = false;
}

static void fly_shot(struct blow *blow, struct fighter *owner, const struct fighter *target) {
    struct shot *const shot = &owner->shot;
    const uint8_t speed = builds[owner->kind].shot_speed;
    const uint8_t x = (uint8_t)(shot->leftward ? shot->x - speed : shot->x + speed);
    shot->x = x;
    shot->life--;
    if (x > SHOT_RANGE) {
        shot->life = 0;
    } else if (!blow->attack && distance(x, target->x) < BODY_HALF_WIDTH + SHOT_HALF_WIDTH &&
               is_exposed_at(target, shot->y)) {
        shot->life = 0;
        blow->attack = attack_of(owner->kind, ACTION_CAST);
        blow->leftward = shot->leftward;
        blow->y = shot->y;
        blow->from_shot = true;
    }
}

static void cancel_shots(struct game *state) {
    struct shot *const one = &state->fighters[0].shot;
    struct shot *const other = &state->fighters[1].shot;
    if (one->life && other->life && distance(one->x, other->x) < 2 * SHOT_HALF_WIDTH &&
        distance(one->y, other->y) <= 2 * HIT_BOX_HALF_HEIGHT) {
        one->life = 0;
        other->life = 0;
        state->spark_x = one->x;
        state->spark_y = one->y;
        state->events |= EVENT_BLOCK;
    }
}

static bool is_guarding(const struct fighter *target, uint8_t traits) {
    if (!ACTION_CAN_BLOCK(target->action) || !(target->held & HELD_BACK)) {
        return false;
    }
    return !(traits &
             (target->held & PAD_DOWN ? TRAIT_GRAB | TRAIT_OVERHEAD : TRAIT_GRAB | TRAIT_LOW));
}

/* Each returns the speed at which the target is driven back. */
static int8_t block(struct fighter *target, const struct blow *blow) {
    begin_action(target, target->held & PAD_DOWN ? ACTION_LOW_BLOCK : ACTION_BLOCK);
    target->stun = (uint8_t)(blow->attack->stun - BLOCK_STUN_RELIEF);
    if (blow->from_shot && target->health > CHIP_DAMAGE) {
        target->health -= CHIP_DAMAGE;
    }
    return BLOCK_DRIFT;
}

static int8_t take_hit(struct fighter *target, const struct attack *attack, uint8_t luck) {
    const uint8_t damage = (uint8_t)(attack->damage + luck);
    target->health = (uint8_t)(target->health > damage ? target->health - damage : 0);
    if (target->health && !target->y && !(attack->traits & TRAIT_TOPPLES)) {
        begin_action(target, ACTION_HURT);
        target->stun = attack->stun;
        return HIT_DRIFT;
    }
    begin_action(target, ACTION_FALL);
    target->lift = attack->traits & TRAIT_GRAB ? THROW_LIFT : FALL_LIFT;
    return FALL_DRIFT;
}

static void suffer(struct game *state, struct fighter *target, const struct blow *blow,
                   uint8_t luck) {
    int8_t speed;
    if (is_guarding(target, blow->attack->traits)) {
        speed = block(target, blow);
        state->events |= EVENT_BLOCK;
    } else {
        speed = take_hit(target, blow->attack, luck);
        state->events |= EVENT_HIT;
    }
    const uint8_t leftward = blow->leftward;
    target->drift = (int8_t)(leftward ? -speed : speed);
    target->faces_left = !leftward;
    state->spark_x =
        (uint8_t)(leftward ? target->x + BODY_HALF_WIDTH : target->x - BODY_HALF_WIDTH);
    state->spark_y = blow->y;
    state->freeze = FREEZE_TICKS;
}

static void stagger_back(struct fighter *fighter, int8_t speed) {
    fighter->drift = (int8_t)(fighter->faces_left ? speed : -speed);
}

/* A cornered target cannot slide, so the attacker does; else jabs would never let up. */
static void recoil_from_corner(struct fighter *attacker, const struct fighter *target) {
    if ((target->x == ARENA_LEFT || target->x == ARENA_RIGHT) && attacker->landed && !attacker->y) {
        stagger_back(attacker, 1);
    }
}

static void break_throw(struct fighter *fighter) {
    begin_action(fighter, ACTION_BLOCK);
    fighter->stun = 2 * KNOCK_BACK_TICKS;
    stagger_back(fighter, HIT_DRIFT);
}

static bool is_grab(const struct blow *blow) {
    return blow->attack && (blow->attack->traits & TRAIT_GRAB);
}

/* blows[0] is dealt by player 1. Both were found before either is suffered, so they can trade. */
static void settle(struct game *state, const struct blow *blows) {
    struct fighter *const one = &state->fighters[0];
    struct fighter *const other = &state->fighters[1];
    if (is_grab(&blows[0]) && is_grab(&blows[1])) {
        break_throw(one);
        break_throw(other);
        state->spark_x = (uint8_t)((one->x + other->x) / 2);
        state->spark_y = blows[0].y;
        state->events |= EVENT_BLOCK;
        return;
    }
    const uint8_t luck = roll(&state->random) & 3 ? 0 : LUCKY_DAMAGE;
    if (blows[0].attack) {
        recoil_from_corner(one, other);
    }
    if (blows[1].attack) {
        recoil_from_corner(other, one);
        suffer(state, one, &blows[1], luck);
    }
    if (blows[0].attack) {
        suffer(state, other, &blows[0], luck);
    }
}

void exchange_blows(struct game *state) {
    struct fighter *const one = &state->fighters[0];
    struct fighter *const other = &state->fighters[1];
    struct blow blows[2];
    blows[0].attack = NULL;
    blows[1].attack = NULL;
    find_strike(&blows[0], one, other);
    find_strike(&blows[1], other, one);
    if (one->shot.life) {
        fly_shot(&blows[0], one, other);
    }
    if (other->shot.life) {
        fly_shot(&blows[1], other, one);
        cancel_shots(state);
    }
    if (blows[0].attack || blows[1].attack) {
        settle(state, blows);
    }
}
