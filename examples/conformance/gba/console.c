#include "console.h"

#include "port.h"

enum {
    MAP_BLOCK = 8,
    MAP = MAP_BLOCK * 0x400,
    MAP_WIDTH = 32,
    TILE_HALFWORDS = 16,
    BACKGROUND_0 = 0x0100,
    BEAT_TIMER = 0,
    BEAT_FLAG = 1 << IRQ_TIMER0,
    BEAT_TICKS = 16384 / BEATS_PER_SECOND,
    HEAD_START_CYCLES = 30000,
};

static uint16_t spread_four_pixels(unsigned pixels) {
    return (uint16_t)((pixels >> 3 & 1) | (pixels & 4) << 2 | (pixels & 2) << 7 |
                      (pixels & 1) << 12);
}

void console_init(void) {
    for (unsigned character = FIRST_CHARACTER; character <= LAST_CHARACTER; character++) {
        volatile uint16_t *tile = VRAM + character * TILE_HALFWORDS;
        for (uint8_t row = 0; row < 8; row++) {
            const uint8_t pixels = font_row((char)character, row);
            *tile++ = spread_four_pixels(pixels >> 4U);
            *tile++ = spread_four_pixels(pixels);
        }
    }
    PALETTE_RAM[0] = 0x1C62;
    PALETTE_RAM[1] = 0x7FFF;
    PALETTE_RAM[17] = 0x2BEA;
    PALETTE_RAM[33] = 0x211F;
    REG_BGCNT(0) = MAP_BLOCK << 8;
    REG_DISPCNT = BACKGROUND_0;
    REG_DISPSTAT = DISPSTAT_VBLANK_IRQ;
}

uint8_t console_keys(void) {
    return (uint8_t)~REG_KEYINPUT;
}

// Interrupts stay off: a request is enough to end a halt.
static void sleep_until(uint16_t flag) {
    REG_IE = flag;
    while (!(REG_IF & flag)) {
        halt();
    }
    REG_IF = flag;
}

void console_next_frame(void) {
    sleep_until(1 << IRQ_VBLANK);
}

void console_put(uint8_t column, uint8_t row, char character) {
    const unsigned palette = character == TICK ? 1 : character == CROSS ? 2 : 0;
    VRAM[MAP + row * MAP_WIDTH + column] = (uint16_t)(palette << 12 | (uint8_t)character);
}

void start_beats(void) {
    REG_TMCNT_L(BEAT_TIMER) = (uint16_t)-BEAT_TICKS;
    REG_TMCNT_H(BEAT_TIMER) = TIMER_ENABLE | TIMER_IRQ | TIMER_DIV_1024;
}

void beat(void) {
    sleep_until(BEAT_FLAG);
}

void after_beat(void) {
    beat();
    spend_cycles(HEAD_START_CYCLES);
}

bool in_time(void) {
    return !(REG_IF & BEAT_FLAG);
}

bool took_interrupt(void) {
    const uint16_t flag = REG_IF & 1 << IRQ_SERIAL;
    REG_IF = flag;
    return flag != 0;
}
