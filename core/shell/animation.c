#include "shell/animation.h"

#include "game/roster.h"
#include "shell/stagecraft.h"

enum {
    APEX_LIFT = 10,
    SPARK_FRAMES = 6,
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

static uint8_t breath; /* Which of the standing poses is due. */
static uint8_t spark_frames;

static uint8_t attack_frame(const struct fighter *fighter) {
    const uint8_t clock = fighter->clock;
    if (fighter->action == ACTION_THROW) {
        return fighter->landed;
    }
    const struct attack *const attack = attack_of(fighter->kind, fighter->action);
    if (clock < attack->strikes_at || clock >= attack->recovers_at) {
        return 0;
    }
    return 1;
}

static uint8_t pose_of(const struct fighter *fighter) {
    const uint8_t action = fighter->action;
    uint8_t frame;
    if (ACTION_IS_ATTACK(action)) {
        frame = attack_frame(fighter);
    } else if (action == ACTION_JUMP) {
        frame = (uint8_t)(fighter->lift + APEX_LIFT) < 2 * APEX_LIFT;
    } else if (action != ACTION_STAND) {
        frame = fighter->clock >> 3 & 1;
    } else {
        frame = breath;
    }
    return poses[action][frame];
}

static void animate_shot(struct actor *actor, const struct fighter *owner) {
    const struct shot *const shot = &owner->shot;
    actor->picture = (uint8_t)(PICTURE_BOLT + 2 * owner->kind + (shot->life >> 2 & 1));
    actor->x = shot->x;
    actor->y = shot->y;
    actor->style = shot->leftward;
}

static void animate_player(struct actor *body, const struct fighter *fighter) {
    body->picture = picture_of(fighter->kind, pose_of(fighter));
    body->x = fighter->x;
    body->y = fighter->y;
    body->style = fighter->faces_left;
}

void animate_blow(const struct game *state) {
    actors[ACTOR_SPARK].picture = state->events & EVENT_HIT ? PICTURE_SPARK : PICTURE_SHIELD;
    actors[ACTOR_SPARK].x = state->spark_x;
    actors[ACTOR_SPARK].y = state->spark_y;
    spark_frames = SPARK_FRAMES;
}

void animate_actors(const struct game *state) {
    breath = (uint8_t)state->tick >> 4 & 1;
    animate_player(&actors[ACTOR_FIGHTER_1], &state->fighters[0]);
    animate_player(&actors[ACTOR_FIGHTER_2], &state->fighters[1]);
    actors[ACTOR_SHOT_1].picture = PICTURE_NONE;
    actors[ACTOR_SHOT_2].picture = PICTURE_NONE;
    if (state->fighters[0].shot.life) {
        animate_shot(&actors[ACTOR_SHOT_1], &state->fighters[0]);
    }
    if (state->fighters[1].shot.life) {
        animate_shot(&actors[ACTOR_SHOT_2], &state->fighters[1]);
    }
    if (state->fighters[0].kind == state->fighters[1].kind) {
        actors[ACTOR_FIGHTER_2].style |= STYLE_OTHER_COLOURS;
    }
    if (spark_frames) {
        actors[ACTOR_SPARK].style = --spark_frames >> 1 & STYLE_MIRRORED;
    } else {
        actors[ACTOR_SPARK].picture = PICTURE_NONE;
    }
    actors_changed = true;
}
