#include "port.h"

#define TILES ((volatile uint8_t *)0x8000U)
#define MAP ((volatile uint8_t *)0x9800U)
#define REG_BCPS IO8(0x68)
#define REG_BCPD IO8(0x69)

enum {
    MAP_WIDTH = 32,
    VBLANK_LINE = 144,
    SCREEN_ON = 0x91,
    STAT_BUSY = 0x02,
    SELECT_BUTTONS = 0x10,
    PALETTE_FROM_START = 0x80,
    DOUBLE_SPEED = 0x80,
    BEAT_FLAG = 1 << IRQ_TIMER,
    BEAT_TICKS = 4096 / BEATS_PER_SECOND,
    HEAD_START_TURNS = 900,
};

bool is_color(void) {
    return REG_KEY1 != UINT8_MAX;
}

void console_init(void) {
    while (REG_LY != VBLANK_LINE) {
    }
    REG_LCDC = 0;
    volatile uint8_t *tile = TILES + FIRST_CHARACTER * 16;
    for (char character = FIRST_CHARACTER; character <= (char)LAST_CHARACTER; character++) {
        for (uint8_t row = 0; row < 8; row++) {
            const uint8_t pixels = font_row(character, row);
            *tile++ = pixels;
            *tile++ = pixels;
        }
    }
    for (uint16_t cell = 0; cell < ROWS * MAP_WIDTH; cell++) {
        MAP[cell] = ' ';
    }
    REG_BGP = 0xFC;
    REG_BCPS = PALETTE_FROM_START;
    for (uint8_t byte = 0; byte < 8; byte++) {
        REG_BCPD = byte < 2 ? 0xFF : 0;
    }
    REG_LCDC = SCREEN_ON;
    REG_P1 = SELECT_BUTTONS;
}

uint8_t console_keys(void) {
    return ~REG_P1 & 0x0F;
}

// Interrupts stay off: a request is enough to end a halt.
static void sleep_until(uint8_t flag) {
    REG_IE = flag;
    while (!(REG_IF & flag)) {
        halt();
    }
    REG_IF &= (uint8_t)~flag;
}

void console_next_frame(void) {
    sleep_until(1 << IRQ_VBLANK);
}

void console_put(uint8_t column, uint8_t row, char character) {
    volatile uint8_t *cell = MAP + row * MAP_WIDTH + column;
    while (REG_STAT & STAT_BUSY) {
    }
    *cell = (uint8_t)character;
}

void start_beats(void) {
    REG_TMA = (uint8_t)-BEAT_TICKS;
    REG_TIMA = (uint8_t)-BEAT_TICKS;
    REG_TAC = TAC_ENABLE | TAC_4096_HZ;
}

void change_speed(void) {
    REG_IE = 0;
    switch_speed();
    REG_P1 = SELECT_BUTTONS;
    REG_TMA = REG_KEY1 & DOUBLE_SPEED ? (uint8_t)(-2 * BEAT_TICKS) : (uint8_t)-BEAT_TICKS;
    REG_TIMA = REG_TMA;
}

void beat(void) {
    sleep_until(BEAT_FLAG);
}

void after_beat(void) {
    beat();
    spend_turns(HEAD_START_TURNS);
}

bool in_time(void) {
    return !(REG_IF & BEAT_FLAG);
}

bool took_interrupt(void) {
    const bool taken = REG_IF & 1 << IRQ_SERIAL;
    REG_IF &= (uint8_t) ~(1 << IRQ_SERIAL);
    return taken;
}
