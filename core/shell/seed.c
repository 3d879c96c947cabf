#include "shell/session.h"

/* Nothing local may go into the seed. The players' timing soon stirs it. */
enum {
    SHARED_SEED = 0x1A5B
};

void session_begin(void) {
    game_start(&game, GAME_VERSUS, SHARED_SEED);
}
