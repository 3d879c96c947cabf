#include "game/rules.h"

#include <stddef.h>

void enter_phase(struct game *state, uint8_t phase) {
    state->phase = phase;
    state->clock = 0;
    state->freeze = 0;
}

/* A 16-bit xorshift, whose shifts suit an 8-bit CPU. */
uint8_t roll(uint16_t *random) {
    uint16_t x = *random;
    x ^= (uint16_t)(x << 7);
    x ^= (uint16_t)(x >> 9);
    x ^= (uint16_t)(x << 8);
    *random = x;
    return (uint8_t)x;
}

/* The volatile store keeps the compiler from moving it before the others: whoever watches the
 * tick must find the rest of the state complete. */
static void publish_tick(struct game *state, uint16_t tick) {
#ifdef __GNUC__
    __asm__ volatile("" ::: "memory");
#endif
    *(volatile uint16_t *)&state->tick = tick;
}

void game_start(struct game *state, enum game_mode mode, uint16_t seed) {
    uint8_t *const bytes = (uint8_t *)state;
    for (size_t i = sizeof state->tick; i < sizeof *state; i++) {
        bytes[i] = 0;
    }
    state->mode = (uint8_t)mode;
    state->random = seed ? seed : 1; /* Zero is the one value that xorshift never leaves. */
    state->fighters[1].kind = FIGHTER_OHM;
    begin_fighter_select(state);
    publish_tick(state, 0);
}

static void step_phase(struct game *state) {
    switch (state->phase) {
    case PHASE_FIGHTER_SELECT:
        step_fighter_select(state);
        break;
    case PHASE_STAGE_SELECT:
        step_stage_select(state);
        break;
    case PHASE_ROUND_INTRO:
        step_round_intro(state);
        break;
    case PHASE_FIGHT:
        step_fight(state);
        break;
    case PHASE_ROUND_END:
        step_round_end(state);
        break;
    case PHASE_RESULT:
        step_result(state);
        break;
    default:
        break;
    }
}

void game_step(struct game *state, uint8_t pad_1, uint8_t pad_2) {
    state->pressed[0] = (uint8_t)(pad_1 & ~state->pads[0]);
    state->pressed[1] = (uint8_t)(pad_2 & ~state->pads[1]);
    state->pads[0] = pad_1;
    state->pads[1] = pad_2;
    state->events = 0;
    if (state->clock != UINT8_MAX) {
        state->clock++;
    }
    step_phase(state);
    publish_tick(state, (uint16_t)(state->tick + 1));
}

bool game_at_sync_point(const struct game *state) {
    return state->clock == 0 &&
           (state->phase == PHASE_FIGHTER_SELECT || state->phase == PHASE_FIGHT);
}

bool game_in_fight(const struct game *state) {
    return state->phase == PHASE_FIGHT;
}

static uint8_t fighter_sum(const struct fighter *fighter) {
    uint8_t sum = fighter->kind;
    sum = (uint8_t)(sum + sum + fighter->action);
    sum = (uint8_t)(sum + sum + fighter->x);
    sum = (uint8_t)(sum + fighter->y);
    return (uint8_t)(sum + fighter->health);
}

uint16_t game_checksum(const struct game *state) {
    const uint8_t low = (uint8_t)(fighter_sum(&state->fighters[0]) + state->phase + state->stage);
    const uint8_t high = (uint8_t)(fighter_sum(&state->fighters[1]) + state->clock);
    return (uint16_t)((high << 8 | low) ^ state->random);
}
