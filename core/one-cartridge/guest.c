/* The game as it is sent. It runs from work RAM, and goes straight to versus. */
#include "game/game.h"
#include "shell/audio.h"
#include "shell/platform.h"
#include "shell/screens.h"

int main(void) {
    platform_init();
    screens_start();
    screens_frame(PAD_A);
    for (;;) {
        platform_next_frame();
        audio_frame();
        screens_frame(platform_keys());
    }
}
