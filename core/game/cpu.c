#include "game/cpu.h"

#include "game/rules.h"

enum plan_name {
    WAIT,
    CLOSE_IN,
    BACK_OFF,
    GUARD_LOW,
    JUMP_IN,
    PUNCH,
    KICK,
    SWEEP,
    THROW,
    CAST,
};

enum {
    CHOICES = 4,
    TICKS_PER_STROKE = 4,
    NEAR = 26,
    FAR = 46,
    FORWARD = HELD_FORWARD,
    BACK = HELD_BACK,
    END = PAD_SELECT, /* No plan needs that key. */
};

/* clang-format off */
static const uint8_t plans[][8] = {
    [WAIT]      = {0, 0, 0, END},
    [CLOSE_IN]  = {FORWARD, FORWARD, FORWARD, END},
    [BACK_OFF]  = {BACK, BACK, BACK, BACK, END},
    [GUARD_LOW] = {BACK | PAD_DOWN, BACK | PAD_DOWN, BACK | PAD_DOWN, BACK | PAD_DOWN, END},
    [JUMP_IN]   = {FORWARD | PAD_UP, 0, 0, 0, 0, PAD_B, 0, END},
    [PUNCH]     = {PAD_A, 0, END},
    [KICK]      = {PAD_B, 0, 0, END},
    [SWEEP]     = {PAD_DOWN | PAD_B, PAD_DOWN, PAD_DOWN, END},
    [THROW]     = {FORWARD, FORWARD | PAD_A, 0, END},
    [CAST]      = {PAD_DOWN, FORWARD, PAD_A, 0, END},
};

/* What each fighter likes to do when near, at middle range, and far. */
static const uint8_t habits[FIGHTER_KINDS][4 * CHOICES] = {
    {PUNCH, KICK, SWEEP, THROW,     CLOSE_IN, JUMP_IN, KICK, CAST,        CAST, CLOSE_IN, CLOSE_IN, JUMP_IN},
    {THROW, THROW, PUNCH, KICK,     CLOSE_IN, CLOSE_IN, CAST, GUARD_LOW,  CLOSE_IN, CLOSE_IN, CLOSE_IN, CAST},
    {PUNCH, PUNCH, SWEEP, KICK,     JUMP_IN, CLOSE_IN, CLOSE_IN, CAST,    CLOSE_IN, JUMP_IN, CLOSE_IN, JUMP_IN},
    {BACK_OFF, SWEEP, PUNCH, KICK,  KICK, SWEEP, BACK_OFF, CAST,          CAST, CAST, CLOSE_IN, CLOSE_IN},
};
/* clang-format on */

/* Out of 256, by rung. */
static const uint8_t hesitation[LADDER_RUNGS] = {150, 100, 50, 0};

void cpu_start(struct cpu *cpu, uint16_t seed) {
    cpu->random = seed | 1;
    cpu->plan = WAIT;
    cpu->clock = 0;
}

static uint8_t choose_plan(struct cpu *cpu, const struct game *state) {
    const struct fighter *const self = &state->fighters[1];
    const struct fighter *const rival = &state->fighters[0];
    const uint8_t dice = roll(&cpu->random);
    const uint8_t gap = distance(self->x, rival->x);
    if (dice < hesitation[state->rung]) {
        return WAIT;
    }
    if ((gap < FAR && ACTION_IS_ATTACK(rival->action) && (dice & CHOICES)) ||
        (rival->shot.life && distance(self->x, rival->shot.x) < FAR)) {
        return rival->y ? BACK_OFF : GUARD_LOW;
    }
    uint8_t choice = dice & (CHOICES - 1);
    if (gap >= NEAR) {
        choice |= (uint8_t)(gap < FAR ? CHOICES : 2 * CHOICES);
    }
    return habits[self->kind][choice];
}

uint8_t cpu_pad(struct cpu *cpu, const struct game *state) {
    if (state->phase != PHASE_FIGHT) {
        return 0;
    }
    uint8_t pad = plans[cpu->plan][cpu->clock / TICKS_PER_STROKE];
    cpu->clock++;
    if (pad == END) {
        cpu->plan = choose_plan(cpu, state);
        cpu->clock = 0;
        return 0;
    }
    if (state->fighters[1].faces_left && (pad & (FORWARD | BACK))) {
        pad ^= FORWARD | BACK;
    }
    return pad;
}
