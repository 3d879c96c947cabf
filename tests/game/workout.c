#include "workout.h"

#include "game/cpu.h"
#include "masher.h"

enum {
    SESSIONS = 8,
    TICKS = 3000,
};

static struct game state;

static void add_state(struct workout *result) {
    uint16_t sum = (uint16_t)(result->sum + game_checksum(&state) + game_at_sync_point(&state));
    uint16_t sum_of_sums = result->sum_of_sums;
    for (const uint8_t *byte = (uint8_t *)&state; byte != (uint8_t *)(&state + 1); byte++) {
        sum += *byte;
        sum_of_sums += sum;
    }
    result->sum = sum;
    result->sum_of_sums = sum_of_sums;
}

void work_out(struct workout *result) {
    static struct masher one = {.random = 1};
    static struct masher other = {.random = 2};
    static struct cpu cpu;
    for (uint8_t session = 0; session < (uint8_t)SESSIONS; session++) {
        const bool ladder = session & 1;
        game_start(&state, ladder ? GAME_LADDER : GAME_VERSUS, session);
        state.fighters[0].kind = session / 2;
        state.rung = ladder ? session / 2 : 0;
        cpu_start(&cpu, session);
        while (state.tick < TICKS) {
            game_step(&state, mash(&one), ladder ? cpu_pad(&cpu, &state) : mash(&other));
            add_state(result);
        }
        result->matches += state.matches_played;
    }
}
