/* Moves bodies and keeps them apart, inside the arena. */
#include "game/rules.h"

enum {
    BODY_WIDTH = 2 * BODY_HALF_WIDTH,
    CLEARANCE = 22, /* One fighter passes over the other when this much higher. */
    SHOVE = 2,
};

uint8_t distance(uint8_t a, uint8_t b) {
    return (uint8_t)(a > b ? a - b : b - a);
}

static uint8_t within_arena(uint8_t x) {
    if (x < ARENA_LEFT) {
        return ARENA_LEFT;
    }
    return x > ARENA_RIGHT ? ARENA_RIGHT : x;
}

static uint8_t land(struct fighter *fighter) {
    const bool fell = fighter->action == ACTION_FALL;
    fighter->y = 0;
    fighter->lift = 0;
    fighter->drift = 0;
    begin_action(fighter, fell ? ACTION_DOWN : ACTION_STAND);
    return fell ? EVENT_FALL : 0;
}

/* Speeds are rounded away from zero, so that a body leaves the floor on its first tick and comes
 * down as fast as it went up. */
static uint8_t fly(struct fighter *fighter) {
    const int8_t lift = fighter->lift;
    if (lift >= 0) {
        fighter->y += (uint8_t)((uint8_t)(lift + 3) >> 2);
    } else {
        const uint8_t drop = (uint8_t)(3 - lift) >> 2;
        if (drop >= fighter->y) {
            return land(fighter);
        }
        fighter->y -= drop;
    }
    fighter->lift = (int8_t)(lift - 1);
    return 0;
}

uint8_t move_fighter(struct fighter *fighter, uint8_t odd_tick) {
    const int8_t drift = fighter->drift;
    if (drift > 0) {
        fighter->x = within_arena((uint8_t)(fighter->x + ((uint8_t)(drift + odd_tick) >> 1)));
    } else if (drift) {
        fighter->x = within_arena((uint8_t)(fighter->x - ((uint8_t)(odd_tick - drift) >> 1)));
    }
    return fighter->y || fighter->lift ? fly(fighter) : 0;
}

/* Each gives way by half of the overlap; one who is against a wall cannot, so the other does. */
static void push_apart(struct fighter *left, struct fighter *right) {
    uint8_t step = (uint8_t)(BODY_WIDTH + 1 + left->x - right->x) >> 1;
    if (step > SHOVE) {
        step = SHOVE;
    }
    uint8_t left_x = (uint8_t)(left->x - step);
    uint8_t right_x = (uint8_t)(right->x + step);
    if (left_x < ARENA_LEFT) {
        right_x += (uint8_t)(ARENA_LEFT - left_x);
        left_x = ARENA_LEFT;
    } else if (right_x > ARENA_RIGHT) {
        left_x -= (uint8_t)(right_x - ARENA_RIGHT);
        right_x = ARENA_RIGHT;
    }
    left->x = left_x;
    right->x = right_x;
}

void separate(struct fighter *one, struct fighter *other) {
    if (distance(one->x, other->x) >= BODY_WIDTH || distance(one->y, other->y) >= CLEARANCE) {
        return;
    }
    if (one->x < other->x || (one->x == other->x && !one->faces_left && other->faces_left)) {
        push_apart(one, other);
    } else if (one->x != other->x || one->faces_left != other->faces_left) {
        push_apart(other, one);
    }
}
