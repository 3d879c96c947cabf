// Reads and writes SB, SC and DIV at random, and changes speed. All that it sees, and when, goes
// into `witness`.
#include "dice_gb.h"
#include "hardware.h"
#include "stopwatch.h"

enum {
    NO_KEY1 = 0xFF, // what a monochrome console reads there
    LAST_LINE = 153,
};

volatile uint16_t witness;

static void note(uint8_t value) {
    witness += (uint16_t)(witness << 2) + value + REG_TIMA;
}

static void on_serial(void) {
    note(REG_SB);
}

// A loop that changes nothing, which a scheduler may be tempted to skip.
static void poll(const volatile uint8_t *reg) {
    const uint8_t first = *reg;
    const uint8_t line = (uint8_t)(REG_LY + 12) % LAST_LINE;
    while (*reg == first && REG_LY != line) {
    }
    note(first);
}

static void act(void) {
    const uint8_t choice = draw() & 31;
    if (choice < 2) {
        REG_SC = draw();
    } else if (choice < 9) {
        if (!(REG_SC & SC_START)) {
            REG_SC = draw() | SC_START;
        }
    } else if (choice < 13) {
        REG_SB = draw();
    } else if (choice < 17) {
        REG_DIV = 0;
    } else if (choice < 21) {
        note(REG_SB ^ REG_SC);
    } else if (choice < 26) {
        poll(choice & 1 ? &REG_SB : &REG_SC);
    } else if (choice < 31) {
        halt();
    } else if (REG_KEY1 != NO_KEY1 && draw() < 64) {
        switch_speed();
    }
}

void main(void) {
    seed_dice();
    REG_TAC = TAC_ENABLE | TAC_262144_HZ;
    irq_set(IRQ_TIMER, 0);
    irq_set(IRQ_SERIAL, on_serial);
    interrupts_on();
    for (;;) {
        act();
    }
}
