// Wraps game_step().
#include "game/game.h"
#include "shell/platform.h"

#include "wrap.h"

WRAP(void, game_step, struct game *state, uint8_t pad_1, uint8_t pad_2);

void wrap_game_step(struct game *state, uint8_t pad_1, uint8_t pad_2) {
    static uint8_t last_frame;
    uint8_t frames = (uint8_t)(frame_count - last_frame);
    last_frame = frame_count;
    // MISTAKE: to keep real time, the round timer also counts the frames that this console waited.
    for (; frames > 1 && game_in_fight(state) && state->timer_clock > 1; frames--) {
        state->timer_clock--;
    }
    real_game_step(state, pad_1, pad_2);
}
