/* The phases between matches: fighter select, stage select and the result. */
#include "game/rules.h"

static uint8_t move_cursor(struct game *state, uint8_t cursor, uint8_t count, uint8_t pressed) {
    switch (pressed & (PAD_LEFT | PAD_RIGHT)) {
    case PAD_LEFT:
        state->events |= EVENT_CURSOR;
        return (uint8_t)((cursor ? cursor : count) - 1);
    case PAD_RIGHT:
        state->events |= EVENT_CURSOR;
        cursor++;
        return cursor == count ? 0 : cursor;
    default:
        return cursor;
    }
}

void begin_fighter_select(struct game *state) {
    place_fighters(state);
    state->fighters[0].ready = false;
    state->fighters[1].ready = state->mode == GAME_LADDER;
    enter_phase(state, PHASE_FIGHTER_SELECT);
}

static void choose_fighter(struct game *state, uint8_t player) {
    struct fighter *const fighter = player ? &state->fighters[1] : &state->fighters[0];
    if (fighter->ready) {
        return;
    }
    const uint8_t pressed = state->pressed[player];
    if (pressed & PAD_CONFIRM) {
        fighter->ready = true;
        begin_action(fighter, ACTION_WIN);
        state->events |= EVENT_CONFIRM;
    } else {
        fighter->kind = move_cursor(state, fighter->kind, FIGHTER_KINDS, pressed);
    }
}

/* The ladder goes round the roster and ends on the player's double. */
static void pick_opponent(struct game *state) {
    const uint8_t place = (uint8_t)(state->fighters[0].kind + state->rung + 1);
    state->fighters[1].kind = place & (FIGHTER_KINDS - 1);
    state->stage = state->rung < STAGE_COUNT ? state->rung : STAGE_ROOFTOP;
}

void step_fighter_select(struct game *state) {
    if (state->clock > MENU_DEAF_TICKS) {
        choose_fighter(state, 0);
        choose_fighter(state, 1);
    }
    if (state->mode == GAME_LADDER) {
        pick_opponent(state);
    }
    if (!state->fighters[0].ready || !state->fighters[1].ready ||
        ++state->freeze < MENU_LINGER_TICKS) {
        return;
    }
    if (state->mode == GAME_LADDER) {
        begin_match(state);
    } else {
        place_fighters(state);
        enter_phase(state, PHASE_STAGE_SELECT);
    }
}

void step_stage_select(struct game *state) {
    const uint8_t pressed = state->pressed[0] | state->pressed[1];
    if (state->clock <= MENU_DEAF_TICKS) {
        return;
    }
    if (pressed & PAD_CONFIRM) {
        state->events |= EVENT_CONFIRM;
        begin_match(state);
    } else {
        state->stage = move_cursor(state, state->stage, STAGE_COUNT, pressed);
    }
}

/* A win climbs a rung, a draw is fought again and a loss ends the ladder. */
static void continue_ladder(struct game *state) {
    if (state->winner == WINNER_PLAYER_1) {
        state->rung++;
    }
    if (state->winner == WINNER_PLAYER_2 || state->rung == LADDER_RUNGS) {
        enter_phase(state, PHASE_LADDER_OVER);
    } else {
        pick_opponent(state);
        begin_match(state);
    }
}

void step_result(struct game *state) {
    const uint8_t skip = (state->pressed[0] | state->pressed[1]) & PAD_CONFIRM;
    if (state->clock < (skip ? RESULT_SKIP_TICKS : RESULT_TICKS)) {
        return;
    }
    if (state->mode == GAME_LADDER) {
        continue_ladder(state);
    } else {
        begin_fighter_select(state);
    }
}
