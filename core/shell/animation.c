#include "shell/animation.h"

#include "game/roster.h"
#include "shell/stagecraft.h"

enum {
    APEX_LIFT = 10
};

/* The two poses of each action. An attack shows the second while it strikes, a jump near its top,
 * and anything else alternates. */
static const uint8_t poses[ACTION_COUNT][2] = {
    [ACTION_STAND] = {POSE_STAND, POSE_BREATHE},
    [ACTION_ADVANCE] = {POSE_STRIDE, POSE_PASS},
    [ACTION_RETREAT] = {POSE_PASS, POSE_STRIDE},
    [ACTION_CROUCH] = {POSE_CROUCH, POSE_CROUCH},
    [ACTION_BLOCK] = {POSE_BLOCK, POSE_BLOCK},
    [ACTION_LOW_BLOCK] = {POSE_LOW_BLOCK, POSE_LOW_BLOCK},
    [ACTION_HURT] = {POSE_HURT, POSE_HURT},
    [ACTION_JUMP] = {POSE_JUMP, POSE_TUCK},
    [ACTION_PUNCH] = {POSE_WIND_UP, POSE_PUNCH},
    [ACTION_KICK] = {POSE_CHAMBER, POSE_KICK},
    [ACTION_LOW_PUNCH] = {POSE_CROUCH, POSE_LOW_PUNCH},
    [ACTION_SWEEP] = {POSE_CROUCH, POSE_SWEEP},
    [ACTION_AIR_PUNCH] = {POSE_TUCK, POSE_AIR_PUNCH},
    [ACTION_AIR_KICK] = {POSE_TUCK, POSE_AIR_KICK},
    [ACTION_THROW] = {POSE_CAST, POSE_HEAVE},
    [ACTION_CAST] = {POSE_WIND_UP, POSE_CAST},
    [ACTION_FALL] = {POSE_FALL, POSE_FALL},
    [ACTION_DOWN] = {POSE_DOWN, POSE_DOWN},
    [ACTION_WIN] = {POSE_WIN, POSE_WIN},
    [ACTION_LOSE] = {POSE_LOSE, POSE_LOSE},
};

static bool shows_second_pose(const struct fighter *fighter, uint8_t tick) {
    const uint8_t action = fighter->action;
    const uint8_t clock = fighter->clock;
    if (ACTION_IS_ATTACK(action)) {
        const struct attack *const attack = attack_of(fighter->kind, action);
        return clock >= attack->strikes_at &&
               (action == ACTION_THROW ? fighter->landed : clock < attack->recovers_at);
    }
    if (action == ACTION_JUMP) {
        return (uint8_t)(fighter->lift + APEX_LIFT) < 2 * APEX_LIFT;
    }
    return action == ACTION_STAND ? tick & 16 : clock & 8;
}

static void animate_fighter(struct actor *actor, const struct fighter *fighter, uint8_t tick) {
    const uint8_t *pose = poses[fighter->action];
    if (shows_second_pose(fighter, tick)) {
        pose++;
    }
    actor->picture = picture_of(fighter->kind, *pose);
    actor->x = fighter->x;
    actor->y = fighter->y;
    actor->style = fighter->faces_left;
}

static void animate_shot(struct actor *actor, const struct fighter *owner) {
    const struct shot *const shot = &owner->shot;
    actor->picture = (uint8_t)(PICTURE_BOLT + 2 * owner->kind + (shot->life >> 2 & 1));
    actor->x = shot->x;
    actor->y = shot->y;
    actor->style = shot->leftward;
}

static void animate_spark(const struct game *state) {
    struct actor *const spark = &actors[ACTOR_SPARK];
    if (state->phase != PHASE_FIGHT || !state->freeze) {
        spark->picture = PICTURE_NONE;
    } else if (state->events & (EVENT_HIT | EVENT_BLOCK)) {
        spark->picture = state->events & EVENT_HIT ? PICTURE_SPARK : PICTURE_SHIELD;
        spark->x = state->spark_x;
        spark->y = state->spark_y;
    } else {
        spark->style = state->freeze >> 1 & STYLE_MIRRORED;
    }
}

void animate_actors(const struct game *state) {
    const struct fighter *const one = &state->fighters[0];
    const struct fighter *const other = &state->fighters[1];
    const uint8_t tick = (uint8_t)state->tick;
    animate_fighter(&actors[ACTOR_FIGHTER_1], one, tick);
    animate_fighter(&actors[ACTOR_FIGHTER_2], other, (uint8_t)(tick + 8));
    if (one->kind == other->kind) {
        actors[ACTOR_FIGHTER_2].style |= STYLE_OTHER_COLOURS;
    }
    actors[ACTOR_SHOT_1].picture = PICTURE_NONE;
    actors[ACTOR_SHOT_2].picture = PICTURE_NONE;
    if (one->shot.life) {
        animate_shot(&actors[ACTOR_SHOT_1], one);
    }
    if (other->shot.life) {
        animate_shot(&actors[ACTOR_SHOT_2], other);
    }
    animate_spark(state);
}
