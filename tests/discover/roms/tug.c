/* A tug of war for the Game Boy Color, at 20 ticks a second. Its 8-bit tick restarts with each
 * round, its state is in bank 3 of work RAM, and whoever presses Start makes the clock. */
#include "hardware.h"

#include <stdbool.h>

#define REG_SVBK IO8(0x70)
#define TUG ((struct tug *)0xD200)

enum {
    STATE_BANK = 3,
    FRAMES_A_TICK = 3,
    ROUND_TICKS = 70,
    P1_BUTTONS = 0x10,
    KEY_START = 0x08,
    PULLING_KEYS = 0x03,
};

struct tug {
    uint16_t rope;
    uint8_t effort[2];
    uint8_t rounds;
};

volatile uint8_t round_clock;
volatile uint8_t frames;
volatile uint8_t theirs;
static volatile bool arrived;

static void on_vblank(void) {
    frames++;
}

static void on_serial(void) {
    theirs = REG_SB;
    arrived = true;
}

static uint8_t read_buttons(void) {
    REG_P1 = P1_BUTTONS;
    uint8_t lines = REG_P1;
    lines = REG_P1;
    return (uint8_t)(~lines & 0x0F);
}

static void step(uint8_t left, uint8_t right) {
    TUG->effort[0] += left;
    TUG->effort[1] += right;
    TUG->rope += (uint16_t)(left - right);
    if (round_clock == ROUND_TICKS + (TUG->effort[0] & 7)) {
        TUG->rounds++;
        round_clock = 0;
    } else {
        round_clock = round_clock > ROUND_TICKS + 7 ? 0 : round_clock + 1;
    }
}

static void wait_for_tick(void) {
    for (const uint8_t start = frames; (uint8_t)(frames - start) < FRAMES_A_TICK;) {
        halt();
    }
}

static void play(void) {
    REG_SVBK = STATE_BANK;
    for (uint8_t byte = 0; byte < (uint8_t)sizeof *TUG; byte++) {
        ((uint8_t *)TUG)[byte] = 0;
    }
    irq_set(IRQ_VBLANK, on_vblank);
    irq_set(IRQ_SERIAL, on_serial);
    interrupts_on();
    bool is_master = false;
    for (bool started = false;; started = true) {
        const uint8_t mine = read_buttons() & PULLING_KEYS;
        arrived = false;
        REG_SB = mine;
        REG_SC = is_master ? SC_START | SC_INTERNAL_CLOCK : SC_START;
        while (!arrived) {
            if (!started && !is_master && (read_buttons() & KEY_START) != 0) {
                is_master = true;
                REG_SC = SC_START | SC_INTERNAL_CLOCK;
            }
            halt();
        }
        step(is_master ? mine : theirs, is_master ? theirs : mine);
        if (is_master) {
            wait_for_tick();
        }
    }
}

int main(void) {
    __asm__("ld sp, #0xD000"); /* out of the banks */
    play();
    return 0;
}
