/* What a fighter can do, and the numbers that make the four differ. */
#ifndef CLASH_ROSTER_H
#define CLASH_ROSTER_H

#include "game/game.h"

/* The order is relied on: see the predicates below. */
enum action {
    ACTION_STAND,
    ACTION_ADVANCE,
    ACTION_RETREAT,
    ACTION_CROUCH,
    ACTION_BLOCK,
    ACTION_LOW_BLOCK,
    ACTION_HURT,
    ACTION_JUMP,
    ACTION_PUNCH,
    ACTION_KICK,
    ACTION_LOW_PUNCH,
    ACTION_SWEEP,
    ACTION_AIR_PUNCH,
    ACTION_AIR_KICK,
    ACTION_THROW,
    ACTION_CAST,
    ACTION_FALL,
    ACTION_DOWN,
    ACTION_WIN,
    ACTION_LOSE,
    ACTION_COUNT,
};

#define ACTION_IS_FREE(action) ((action) <= ACTION_CROUCH)
#define ACTION_CAN_BLOCK(action) ((action) <= ACTION_LOW_BLOCK)
#define ACTION_IS_ATTACK(action) ((action) >= ACTION_PUNCH && (action) <= ACTION_CAST)
#define ACTION_IS_UNTOUCHABLE(action) ((action) >= ACTION_FALL)

enum {
    ATTACK_COUNT = ACTION_CAST - ACTION_PUNCH + 1,
    FULL_HEALTH = 64,
    ARENA_LEFT = 16,
    ARENA_RIGHT = 144,
    ARENA_MIDDLE = 80,
    BODY_HALF_WIDTH = 8,
};

enum attack_trait {
    TRAIT_LOW = 0x01,      /* Must be blocked crouching. */
    TRAIT_OVERHEAD = 0x02, /* Must be blocked standing. */
    TRAIT_TOPPLES = 0x04,
    TRAIT_GRAB = 0x08, /* Cannot be blocked; misses whoever is stunned or in the air. */
};

/* Times count from the start of the attack. The hit box runs from the attacker's middle to
 * `reach`, and HIT_BOX_HALF_HEIGHT either side of `height`. A cast has no hit box: its shot appears
 * at that reach and height. Eight bytes, so that a Game Boy finds one with shifts. */
struct attack {
    uint8_t strikes_at;
    uint8_t recovers_at;
    uint8_t ends_at;
    uint8_t reach;
    uint8_t height;
    uint8_t damage;
    uint8_t stun;
    uint8_t traits;
};

struct build {
    uint8_t height;
    uint8_t crouch_height;
    int8_t advance; /* Half pixels a tick. */
    int8_t retreat;
    int8_t leap;        /* Forward speed in a jump. */
    int8_t lift;        /* Quarter pixels a tick at take-off. */
    uint8_t shot_speed; /* Pixels a tick. */
    uint8_t shot_life;
};

extern const struct build builds[FIGHTER_KINDS];

const struct attack *attack_of(uint8_t kind, uint8_t action);

#endif
