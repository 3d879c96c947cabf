/* Start-up, the frame and the keys. */
#include "gb/devices.h"
#include "shell/meter.h"

enum {
    VISIBLE_LINES = 144,
    BLANK_LINES = 10,
    P1_DIRECTIONS = 0x20,
    P1_BUTTONS = 0x10,
    P1_NEITHER = 0x30,
};

static void on_vblank(void) {
    video_on_vblank();
    frame_count++;
}

uint8_t frame_line(void) {
    const uint8_t line = REG_LY;
    return (uint8_t)(line < VISIBLE_LINES ? line + BLANK_LINES : line - VISIBLE_LINES);
}

/* Interrupts stay off from the test until the halt, which an `ei` just before it guarantees. */
static void sleep_until_vblank(void) {
    const uint8_t before = frame_count;
    interrupts_off();
    while (frame_count == before) {
        __asm__("ei\nhalt\nnop\ndi");
    }
    interrupts_on();
    meter_begin_frame();
}

void platform_init(void) {
    video_init();
    sound_init();
    irq_set(IRQ_VBLANK, on_vblank);
    REG_IF = 0;
    sleep_until_vblank();
}

void platform_next_frame(void) {
    const uint8_t spare_lines_used = video_finish_frame();
    meter_end_frame((uint8_t)(frame_line() - spare_lines_used));
    sleep_until_vblank();
}

/* The lines take a few reads to settle. */
static uint8_t read_keys(uint8_t group) {
    REG_P1 = group;
    uint8_t lines = REG_P1;
    lines = REG_P1;
    lines = REG_P1;
    lines = REG_P1;
    return (uint8_t)(~lines & 0x0F);
}

uint8_t platform_keys(void) {
    uint8_t keys = (uint8_t)(read_keys(P1_DIRECTIONS) << 4);
    keys |= read_keys(P1_BUTTONS);
    REG_P1 = P1_NEITHER;
    return keys;
}
