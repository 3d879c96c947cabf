// The parent sends a number every 4 ms, again if the child did not answer, and both count them in
// `tick`. Each bug spoils a variable of its own, so a test picks its bugs with --sync.
#include "hardware.h"

#include <stdbool.h>

enum {
    KEY_A = 0x001,
    KEY_B = 0x002,
    KEY_SELECT = 0x004,
    KEY_START = 0x008,
    KEY_L = 0x200,

    NUMBER_MASK = 0x7FFF,
    PRESENT = 0x1234,
    TIMER_UNITS_A_MS = 262,
    INTERVAL_MS = 4,

    FRAGILE_NUMBER = 700,
    STALLING_NUMBER = 150,
    LAST_NUMBER = 450,
    COMBO_FROM = 200,
    WINDOW_FROM_MS = 3,
    WINDOW_UNTIL_MS = 8,
};

volatile uint16_t tick;
volatile uint16_t sound;    // has no bug
volatile uint16_t recovery; // spoiled by a drop of FRAGILE_NUMBER alone
volatile uint16_t window;   // by a transfer that takes from 3 to 8 ms, and by no other
volatile uint16_t combo;    // by A with L, with no fault
volatile struct {
    uint16_t even; // by any drop of an even number
    uint16_t odd;
    uint16_t slow; // as `window`
} tally;

// Start and Select at power-on, with A: a drop of STALLING_NUMBER stops the parent for good. With
// B: the game is over at LAST_NUMBER.
static uint16_t mode;
static volatile bool done;

static uint16_t held(void) {
    return (uint16_t)~REG_KEYINPUT;
}

static uint16_t next_number(void) {
    return (tick + 1) & NUMBER_MASK;
}

static void count(volatile uint16_t *counter, bool happened) {
    *counter = (uint16_t)(*counter + happened);
}

static void step(void) {
    sound = (uint16_t)(sound * 3 + next_number());
    tick++;
}

static void note_drop(void) {
    count(&recovery, next_number() == FRAGILE_NUMBER);
    count(&tally.even, next_number() % 2 == 0);
    count(&tally.odd, next_number() % 2 == 1);
    done = (mode & KEY_A) && next_number() == STALLING_NUMBER;
}

static void on_transfer(void) {
    if (REG_SIOCNT & SIO_CHILD) {
        if (REG_SIOMULTI(0) == next_number()) {
            step();
        }
    } else if (REG_SIOMULTI(1) == PRESENT) {
        unsigned ms = REG_TMCNT_L(1) / TIMER_UNITS_A_MS;
        count(&window, ms >= WINDOW_FROM_MS && ms < WINDOW_UNTIL_MS);
        tally.slow = window;
        count(&combo, tick > COMBO_FROM && (held() & (KEY_A | KEY_L)) == (KEY_A | KEY_L));
        done = (mode & KEY_B) && next_number() == LAST_NUMBER;
        step();
    } else if (tick > 0) {
        note_drop();
    }
}

static void on_timer(void) {
    if (!done && !(REG_SIOCNT & (SIO_CHILD | SIO_BUSY)) && !(REG_IF & 1 << IRQ_SERIAL)) {
        REG_TMCNT_H(1) = 0;
        REG_TMCNT_H(1) = TIMER_DIV_64 | TIMER_ENABLE;
        REG_SIOMLT_SEND = next_number();
        REG_SIOCNT |= SIO_BUSY;
    }
}

int main(void) {
    irq_set(IRQ_VBLANK, 0);
    interrupts_on();
    wait_vblank();
    wait_vblank();
    mode = (held() & (KEY_START | KEY_SELECT)) == (KEY_START | KEY_SELECT) ? held() : 0;
    irq_set(IRQ_SERIAL, on_transfer);
    irq_set(IRQ_TIMER0, on_timer);
    REG_RCNT = RCNT_SERIAL;
    REG_SIOMLT_SEND = PRESENT;
    REG_SIOCNT = SIO_MULTIPLAYER | SIO_IRQ | SIO_BAUD_115200;
    REG_TMCNT_L(0) = (uint16_t)(-INTERVAL_MS * TIMER_UNITS_A_MS);
    REG_TMCNT_H(0) = TIMER_DIV_64 | TIMER_IRQ | TIMER_ENABLE;
    for (;;) {
        halt();
    }
}
