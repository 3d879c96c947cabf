// Replaces core/shell/seed.c.
#include "shell/session.h"

// Stands for a variable that the start-up code does not clear. Emulators zero it; consoles do not.
#define RANDOM_POOL (*(volatile uint16_t *)0x0203FF00)

void session_begin(void) {
    game_start(&game, GAME_VERSUS, RANDOM_POOL); // MISTAKE: nothing ever wrote the pool
}
