/* A match: the introduction, the fighting and the end of each round. */
#include "game/rules.h"

enum {
    START_DISTANCE = 30
};

static void place(struct fighter *fighter, uint8_t x) {
    begin_action(fighter, ACTION_STAND);
    fighter->x = x;
    fighter->y = 0;
    fighter->drift = 0;
    fighter->lift = 0;
    fighter->faces_left = x > ARENA_MIDDLE;
    fighter->health = FULL_HEALTH;
    fighter->held = 0;
    fighter->buffered = 0;
    fighter->motion = 0;
    fighter->shot.life = 0;
}

void place_fighters(struct game *state) {
    place(&state->fighters[0], ARENA_MIDDLE - START_DISTANCE);
    place(&state->fighters[1], ARENA_MIDDLE + START_DISTANCE);
}

static void begin_round(struct game *state) {
    place_fighters(state);
    state->round++;
    state->timer = state->mode == GAME_LADDER ? LADDER_TIMER : VERSUS_TIMER;
    state->timer_clock = TICKS_PER_TIMER_COUNT;
    enter_phase(state, PHASE_ROUND_INTRO);
}

void begin_match(struct game *state) {
    state->round = 0;
    state->fighters[0].rounds_won = 0;
    state->fighters[1].rounds_won = 0;
    begin_round(state);
}

void step_round_intro(struct game *state) {
    if (state->clock == ROUND_INTRO_TICKS) {
        state->events |= EVENT_BELL;
        enter_phase(state, PHASE_FIGHT);
    }
}

static uint8_t greater(uint8_t of_player_1, uint8_t of_player_2) {
    if (of_player_1 == of_player_2) {
        return WINNER_DRAW;
    }
    return of_player_1 > of_player_2 ? WINNER_PLAYER_1 : WINNER_PLAYER_2;
}

static void stand_down(struct fighter *fighter) {
    fighter->held = 0;
    fighter->buffered = 0;
}

static void end_round(struct game *state) {
    state->winner = greater(state->fighters[0].health, state->fighters[1].health);
    if (state->winner != WINNER_DRAW) {
        state->fighters[state->winner].rounds_won++;
    }
    stand_down(&state->fighters[0]);
    stand_down(&state->fighters[1]);
    state->events |= EVENT_BELL;
    enter_phase(state, PHASE_ROUND_END);
}

/* Both choose before either moves, so that neither player has the advantage. */
static void animate(struct game *state) {
    struct fighter *const one = &state->fighters[0];
    struct fighter *const other = &state->fighters[1];
    const uint8_t odd_tick = (uint8_t)state->tick & 1;
    uint8_t events = act(one, other->x);
    events |= act(other, one->x);
    events |= move_fighter(one, odd_tick);
    events |= move_fighter(other, odd_tick);
    separate(one, other);
    state->events |= events;
}

void step_fight(struct game *state) {
    read_pad(&state->fighters[0], state->pads[0], state->pressed[0]);
    read_pad(&state->fighters[1], state->pads[1], state->pressed[1]);
    if (state->freeze) {
        state->freeze--;
    } else {
        animate(state);
        exchange_blows(state);
    }
    if (--state->timer_clock == 0) {
        state->timer_clock = TICKS_PER_TIMER_COUNT;
        state->timer--;
    }
    state->knockout = !state->fighters[0].health || !state->fighters[1].health;
    if (state->knockout || !state->timer) {
        end_round(state);
    }
}

static void strike_pose(struct fighter *fighter, bool won) {
    fighter->shot.life = 0;
    if (ACTION_IS_FREE(fighter->action)) {
        begin_action(fighter, won ? ACTION_WIN : ACTION_LOSE);
        fighter->drift = 0;
    }
}

static void end_match(struct game *state) {
    state->winner = greater(state->fighters[0].rounds_won, state->fighters[1].rounds_won);
    state->matches_played++;
    place_fighters(state);
    strike_pose(&state->fighters[0], state->winner == WINNER_PLAYER_1);
    strike_pose(&state->fighters[1], state->winner == WINNER_PLAYER_2);
    enter_phase(state, PHASE_RESULT);
}

void step_round_end(struct game *state) {
    animate(state);
    strike_pose(&state->fighters[0], state->winner == WINNER_PLAYER_1);
    strike_pose(&state->fighters[1], state->winner == WINNER_PLAYER_2);
    if (state->clock < ROUND_END_TICKS) {
        return;
    }
    if (state->round == LAST_ROUND || state->fighters[0].rounds_won == ROUNDS_TO_WIN ||
        state->fighters[1].rounds_won == ROUNDS_TO_WIN) {
        end_match(state);
    } else {
        begin_round(state);
    }
}
