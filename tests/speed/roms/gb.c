/* Workloads for the Game Boy. Each frame the console that holds A clocks a byte across, then the
 * ROM spends the rest of the frame in one way. It does the same work whether or not it is linked.
 */
#include "hardware.h"

#define HALTS 0
#define POLLS 1
#define COMPUTES 2

enum {
    VBLANK_LINE = 144,
    SELECT_BUTTONS = 0x10,
    KEY_A = 0x01,
};

volatile uint16_t tick;
volatile uint16_t state;
static volatile uint8_t received;
static volatile uint8_t frame_began;

static void end_byte(void) {
    received += REG_SB;
    REG_SB = (uint8_t)tick;
    REG_SC = SC_START;
}

static void begin_frame(void) {
    frame_began = 1;
}

#if WORK == COMPUTES
static uint8_t table[64];

static uint16_t work(uint16_t value) {
    for (uint8_t step = 0; step < 150; step++) {
        value = (uint16_t)((value << 2) + value + 13849U);
        uint8_t *entry = &table[value >> 10];
        *entry = (uint8_t)((*entry & 1) != 0 ? *entry + value : *entry ^ value);
        value += *entry;
    }
    return value;
}
#else
static uint16_t work(uint16_t value) {
    return value + 3;
}
#endif

static void wait_for_frame(void) {
#if WORK == POLLS
    while (REG_LY >= VBLANK_LINE) {
    }
    while (REG_LY < VBLANK_LINE) {
    }
#else
    while (!frame_began) {
        halt();
    }
    frame_began = 0;
#endif
}

int main(void) {
    REG_P1 = SELECT_BUTTONS;
    REG_SC = SC_START;
    irq_set(IRQ_VBLANK, begin_frame);
    irq_set(IRQ_SERIAL, end_byte);
    interrupts_on();
    for (;;) {
        wait_for_frame();
        if ((REG_P1 & KEY_A) == 0) {
            REG_SC = SC_START | SC_INTERNAL_CLOCK;
        }
        state = work(state);
        tick++;
    }
}
