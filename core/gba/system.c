/* Start-up, the frame and the keys. */
#include "gba/devices.h"
#include "shell/meter.h"

enum {
    VISIBLE_LINES = 160,
    BLANK_LINES = 68,
};

static void sleep_until_vblank(void) {
    wait_vblank();
    meter_begin_frame();
}

void platform_init(void) {
    video_init();
    mixer_init();
    irq_set(IRQ_VBLANK, on_vblank);
    interrupts_on();
    sleep_until_vblank();
}

void platform_next_frame(void) {
    const unsigned line = REG_VCOUNT;
    meter_end_frame((uint8_t)(line < VISIBLE_LINES ? line + BLANK_LINES : line - VISIBLE_LINES));
    sleep_until_vblank();
    video_show_frame();
    after_vblank();
}

/* The GBA's first eight keys are in the Game Boy's order. */
uint8_t platform_keys(void) {
    return (uint8_t)~REG_KEYINPUT;
}
