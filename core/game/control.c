/* Turns a pad into a fighter's actions. */
#include "game/rules.h"

enum {
    BUFFER_TICKS = 6, /* A button pressed just before a fighter recovers still counts. */
    MOTION_TICKS = 12,
    DOWN_TICKS = 28,
};

enum motion {
    MOTION_NONE,
    MOTION_DOWN,
    MOTION_DOWN_FORWARD,
};

void begin_action(struct fighter *fighter, uint8_t action) {
    fighter->action = action;
    fighter->clock = 0;
    fighter->landed = false;
}

static void follow_motion(struct fighter *fighter, uint8_t held) {
    if (held & PAD_DOWN) {
        fighter->motion = MOTION_DOWN;
        fighter->motion_clock = MOTION_TICKS;
    } else if (fighter->motion == MOTION_DOWN && (held & HELD_FORWARD)) {
        fighter->motion = MOTION_DOWN_FORWARD;
        fighter->motion_clock = MOTION_TICKS;
    } else if (fighter->motion && --fighter->motion_clock == 0) {
        fighter->motion = MOTION_NONE;
    }
}

void read_pad(struct fighter *fighter, uint8_t pad, uint8_t pressed) {
    const uint8_t sideways = pad & (PAD_LEFT | PAD_RIGHT);
    if (sideways == (PAD_LEFT | PAD_RIGHT) || (sideways && fighter->faces_left)) {
        pad ^= PAD_LEFT | PAD_RIGHT; /* Cancels opposite keys, and mirrors a single one. */
    }
    fighter->held = pad;
    follow_motion(fighter, pad);
    pressed &= PAD_A | PAD_B;
    if (pressed) {
        fighter->buffered = pressed;
        fighter->buffer_clock = BUFFER_TICKS;
    } else if (fighter->buffered && --fighter->buffer_clock == 0) {
        fighter->buffered = 0;
    }
}

static uint8_t begin_attack(struct fighter *fighter, uint8_t action) {
    fighter->buffered = 0;
    begin_action(fighter, action);
    return EVENT_SWING;
}

static uint8_t ground_attack(const struct fighter *fighter, uint8_t rival_x) {
    const uint8_t held = fighter->held;
    if (!(fighter->buffered & PAD_A)) {
        return held & PAD_DOWN ? ACTION_SWEEP : ACTION_KICK;
    }
    if (held & PAD_DOWN) {
        return ACTION_LOW_PUNCH;
    }
    if (fighter->motion == MOTION_DOWN_FORWARD && !fighter->shot.life) {
        return ACTION_CAST;
    }
    if ((held & HELD_FORWARD) &&
        distance(fighter->x, rival_x) <=
            (uint8_t)(attack_of(fighter->kind, ACTION_THROW)->reach + BODY_HALF_WIDTH)) {
        return ACTION_THROW;
    }
    return ACTION_PUNCH;
}

static void walk_or_jump(struct fighter *fighter) {
    const uint8_t held = fighter->held;
    const struct build *const build = &builds[fighter->kind];
    uint8_t action = ACTION_STAND;
    int8_t forward = 0;
    if (held & PAD_DOWN) {
        action = ACTION_CROUCH;
    } else if (held & PAD_UP) {
        action = ACTION_JUMP;
        fighter->lift = build->lift;
        if (held & HELD_FORWARD) {
            forward = build->leap;
        } else if (held & HELD_BACK) {
            forward = (int8_t)-build->leap;
        }
    } else if (held & HELD_FORWARD) {
        action = ACTION_ADVANCE;
        forward = build->advance;
    } else if (held & HELD_BACK) {
        action = ACTION_RETREAT;
        forward = (int8_t)-build->retreat;
    }
    fighter->drift = (int8_t)(fighter->faces_left ? -forward : forward);
    if (action != fighter->action) {
        begin_action(fighter, action);
    }
}

static uint8_t act_freely(struct fighter *fighter, uint8_t rival_x) {
    if (fighter->x != rival_x) {
        fighter->faces_left = fighter->x > rival_x;
    }
    if (fighter->buffered) {
        fighter->drift = 0;
        return begin_attack(fighter, ground_attack(fighter, rival_x));
    }
    walk_or_jump(fighter);
    return 0;
}

static void recover(struct fighter *fighter) {
    if (fighter->y) {
        begin_action(fighter, ACTION_JUMP);
    } else {
        begin_action(fighter, fighter->held & PAD_DOWN ? ACTION_CROUCH : ACTION_STAND);
        fighter->drift = 0;
    }
}

static void launch_shot(struct fighter *fighter, const struct attack *cast) {
    const uint8_t leftward = fighter->faces_left;
    fighter->motion = MOTION_NONE;
    fighter->shot.life = builds[fighter->kind].shot_life;
    fighter->shot.x = (uint8_t)(leftward ? fighter->x - cast->reach : fighter->x + cast->reach);
    fighter->shot.y = cast->height;
    fighter->shot.leftward = leftward;
}

static uint8_t continue_attack(struct fighter *fighter) {
    const struct attack *const attack = attack_of(fighter->kind, fighter->action);
    if (fighter->clock == attack->ends_at) {
        recover(fighter);
    } else if (fighter->action == ACTION_CAST && fighter->clock == attack->strikes_at) {
        launch_shot(fighter, attack);
        return EVENT_SHOT;
    }
    return 0;
}

uint8_t act(struct fighter *fighter, uint8_t rival_x) {
    const uint8_t action = fighter->action;
    fighter->clock++;
    if (ACTION_IS_FREE(action)) {
        return act_freely(fighter, rival_x);
    }
    if (ACTION_IS_ATTACK(action)) {
        return continue_attack(fighter);
    }
    if (action == ACTION_JUMP) {
        if (fighter->buffered) {
            return begin_attack(fighter,
                                fighter->buffered & PAD_A ? ACTION_AIR_PUNCH : ACTION_AIR_KICK);
        }
    } else if (action <= ACTION_HURT) {
        if (fighter->clock == KNOCK_BACK_TICKS) {
            fighter->drift = 0;
        }
        if (fighter->clock >= fighter->stun) {
            recover(fighter);
        }
    } else if (action == ACTION_DOWN && fighter->health && fighter->clock == DOWN_TICKS) {
        recover(fighter);
    }
    return 0;
}
