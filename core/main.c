#include "shell/audio.h"
#include "shell/platform.h"
#include "shell/screens.h"

int main(void) {
    platform_init();
    screens_start();
    for (;;) {
        platform_next_frame();
        audio_frame();
        screens_frame(platform_keys());
    }
}
