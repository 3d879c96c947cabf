/* Replaces core/main.c with a loop that overruns once, by three frames. */
#include "shell/platform.h"
#include "shell/screens.h"

int main(void) {
    platform_init();
    screens_start();
    platform_next_frame();
    const uint8_t until = (uint8_t)(frame_count + 3);
    while (frame_count != until) {
    }
    for (;;) {
        platform_next_frame();
    }
}
