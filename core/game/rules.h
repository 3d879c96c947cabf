/* How the parts of the engine call each other, and the timing of a match. */
#ifndef CLASH_RULES_H
#define CLASH_RULES_H

#include "game/roster.h"

enum {
    PAD_CONFIRM = PAD_A | PAD_START,
    HELD_FORWARD = PAD_RIGHT,
    HELD_BACK = PAD_LEFT,
    KNOCK_BACK_TICKS = 5,
    ROUNDS_TO_WIN = 2,
    LAST_ROUND = 3,
    LADDER_RUNGS = FIGHTER_KINDS,
    /* A versus match lasts a minute at most, since a soak test pays for every frame. */
    VERSUS_TIMER = 30,
    LADDER_TIMER = 60,
    TICKS_PER_TIMER_COUNT = 30,
    MENU_DEAF_TICKS = 16, /* Keeps a key meant for one screen from answering the next. */
    MENU_LINGER_TICKS = 24,
    ROUND_INTRO_TICKS = 72,
    ROUND_END_TICKS = 100,
    RESULT_SKIP_TICKS = 90,
    RESULT_TICKS = 240,
};

/* game.c */
void enter_phase(struct game *state, uint8_t phase);
uint8_t roll(uint16_t *random);

/* menus.c */
void begin_fighter_select(struct game *state);
void step_fighter_select(struct game *state);
void step_stage_select(struct game *state);
void step_result(struct game *state);

/* rounds.c */
void place_fighters(struct game *state);
void begin_match(struct game *state);
void step_round_intro(struct game *state);
void step_fight(struct game *state);
void step_round_end(struct game *state);

/* control.c */
void begin_action(struct fighter *fighter, uint8_t action);
void read_pad(struct fighter *fighter, uint8_t pad, uint8_t pressed);
/* Returns the events that it causes, as does move_fighter. */
uint8_t act(struct fighter *fighter, uint8_t rival_x);

/* physics.c */
uint8_t move_fighter(struct fighter *fighter, uint8_t odd_tick);
void separate(struct fighter *one, struct fighter *other);
uint8_t distance(uint8_t a, uint8_t b);

/* combat.c */
void exchange_blows(struct game *state);

#endif
