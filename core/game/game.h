/* The Cable Clash engine: a pure function of a state and two pads.
 *
 *     game_start(&game, GAME_VERSUS, seed);
 *     for (;;) {
 *         game_step(&game, pad_of_player_1, pad_of_player_2);
 *     }
 *
 * One step is one video frame. The state has no pointers and no padding, so sdcc,
 * arm-none-eabi-gcc and the host compiler give it the same bytes.
 */
#ifndef CLASH_GAME_H
#define CLASH_GAME_H

#include <stdbool.h>
#include <stdint.h>

/* One byte a player, a set bit for a held key, in the order of the Game Boy's joypad. */
enum pad_key {
    PAD_A = 0x01,
    PAD_B = 0x02,
    PAD_SELECT = 0x04,
    PAD_START = 0x08,
    PAD_RIGHT = 0x10,
    PAD_LEFT = 0x20,
    PAD_UP = 0x40,
    PAD_DOWN = 0x80,
};

enum game_mode {
    GAME_VERSUS,
    GAME_LADDER,
};

enum game_phase {
    PHASE_FIGHTER_SELECT,
    PHASE_STAGE_SELECT,
    PHASE_ROUND_INTRO,
    PHASE_FIGHT,
    PHASE_ROUND_END,
    PHASE_RESULT,
    PHASE_LADDER_OVER, /* Never reached in a versus session. */
};

enum fighter_kind {
    FIGHTER_VOLT,
    FIGHTER_OHM,
    FIGHTER_PICO,
    FIGHTER_FLUX,
    FIGHTER_KINDS,
};

enum stage {
    STAGE_ROOFTOP,
    STAGE_HARBOUR,
    STAGE_DYNAMO,
    STAGE_COUNT,
};

/* The first two are also indices of game.fighters. */
enum winner {
    WINNER_PLAYER_1,
    WINNER_PLAYER_2,
    WINNER_DRAW,
};

/* What happened during the last step, for sound and sparks. */
enum game_event {
    EVENT_CURSOR = 0x01,
    EVENT_CONFIRM = 0x02,
    EVENT_SWING = 0x04,
    EVENT_SHOT = 0x08,
    EVENT_BLOCK = 0x10,
    EVENT_HIT = 0x20,
    EVENT_FALL = 0x40,
    EVENT_BELL = 0x80,
};

/* Lengths are in Game Boy pixels: x from the left of the arena, y up from the floor. */
struct shot {
    uint8_t life; /* Ticks left; zero when there is no shot. */
    uint8_t x;
    uint8_t y;
    uint8_t leftward;
};

struct fighter {
    uint8_t kind;   /* enum fighter_kind */
    uint8_t action; /* enum action */
    uint8_t clock;  /* Ticks since the action began. */
    uint8_t x;
    uint8_t y;
    int8_t drift; /* Half pixels a tick, rightward. */
    int8_t lift;  /* Quarter pixels a tick, upward. */
    uint8_t faces_left;
    uint8_t health;
    uint8_t stun;         /* Length of the current hit or block stun. */
    uint8_t landed;       /* The current attack has already connected. */
    uint8_t held;         /* The pad, mirrored so that right means forward. */
    uint8_t buffered;     /* Buttons pressed a moment ago and not yet acted on. */
    uint8_t buffer_clock; /* Ticks until they are forgotten. */
    uint8_t motion;       /* Progress through down, forward. */
    uint8_t motion_clock; /* Ticks until that progress is forgotten. */
    uint8_t ready;        /* Has confirmed on the fighter select screen. */
    uint8_t rounds_won;
    struct shot shot;
};

struct game {
    uint16_t tick; /* Steps since game_start, wrapping. Each step stores it once, last. */
    uint16_t matches_played;
    uint16_t random;
    uint8_t pads[2];    /* What the last step was fed. */
    uint8_t pressed[2]; /* The keys that went down in it. */
    uint8_t mode;       /* enum game_mode */
    uint8_t phase;      /* enum game_phase */
    uint8_t clock;      /* Ticks since the phase began, stopping at 255. */
    uint8_t events;     /* enum game_event */
    uint8_t stage;      /* enum stage */
    uint8_t round;      /* Counts from 1. */
    uint8_t timer;      /* The round timer, as shown. */
    uint8_t timer_clock;
    uint8_t winner; /* enum winner: of the round, then of the match. */
    uint8_t freeze; /* Ticks for which a hit holds the action still. */
    uint8_t spark_x;
    uint8_t spark_y;
    uint8_t rung; /* Opponents beaten in the ladder. */
    uint8_t knockout;
    struct fighter fighters[2];
};

_Static_assert(sizeof(struct game) == 68, "the state must have the same bytes on every compiler");

/* In a ROM, the state of the linked session. It holds nothing that is local to one console; the
 * ladder plays on a state of its own. */
extern struct game game;

/* Begins a session at fighter select, at tick 0. */
void game_start(struct game *state, enum game_mode mode, uint16_t seed);

void game_step(struct game *state, uint8_t pad_1, uint8_t pad_2);

/* True when the next step is the first of fighter select or the first of a round's fighting. */
bool game_at_sync_point(const struct game *state);

/* True when the next step is one of a round's fighting. */
bool game_in_fight(const struct game *state);

/* Sums the fields into which any difference that matters soon spreads, which a Game Boy can
 * afford on every tick. */
uint16_t game_checksum(const struct game *state);

#endif
