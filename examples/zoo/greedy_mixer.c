// Replaces core/gba/vblank.c.
#include "gba/devices.h"

// Cable Clash mixes four voices. Waiting this many scanlines first stands for a dozen more.
enum {
    EXTRA_LINES = 24
};

void on_vblank(void) {
    mixer_swap();
    frame_count++;
    // MISTAKE: mixes inside the handler, where the serial interrupt cannot get in.
    unsigned first_line = REG_VCOUNT;
    while (REG_VCOUNT - first_line < EXTRA_LINES) {
    }
    mixer_fill();
}

void after_vblank(void) {
}
