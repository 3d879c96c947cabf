#include "gba/devices.h"

void on_vblank(void) {
    mixer_swap();
    frame_count++;
}

/* Mixing takes longer than the link's interrupts can wait, so it stays out of the handler. */
void after_vblank(void) {
    mixer_fill();
}
