/* The ladder's computer opponent. It plays player 2 through a pad, under the same rules. */
#ifndef CLASH_CPU_H
#define CLASH_CPU_H

#include "game/game.h"

struct cpu {
    uint16_t random;
    uint8_t plan;
    uint8_t clock; /* Ticks spent on the plan. */
};

void cpu_start(struct cpu *cpu, uint16_t seed);

/* The pad for the next step. It hesitates less on each rung. */
uint8_t cpu_pad(struct cpu *cpu, const struct game *state);

#endif
