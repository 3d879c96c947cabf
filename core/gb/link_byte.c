#include "gb/link_byte.h"

// The timer wraps to this, so a long rest never reads as a short one.
enum {
    LONG_REST = 0xC0
};

static irq_handler handler;

static void on_serial(void) {
    REG_TIMA = 0;
    if (handler) {
        handler();
    }
}

void link_open(irq_handler on_byte) {
    irq_clear(IRQ_SERIAL);
    handler = on_byte;
    REG_TMA = LONG_REST;
    REG_TAC = TAC_ENABLE | TAC_4096_HZ;
    irq_set(IRQ_SERIAL, on_serial);
}

void link_close(void) {
    irq_clear(IRQ_SERIAL);
    REG_TAC = 0;
    REG_SC = 0;
    REG_SB = 0xFF;
}

void link_send(uint8_t byte) {
    REG_TIMA = 0;
    REG_SB = byte;
    REG_SC = SC_START | SC_INTERNAL_CLOCK;
}

void link_arm(uint8_t byte) {
    REG_SB = byte;
    REG_SC = SC_START;
}

void link_replace(uint8_t byte) {
    REG_SB = byte;
}

bool link_busy(void) {
    return REG_SC & SC_START;
}

bool link_rested(uint8_t time) {
    return !link_busy() && REG_TIMA >= time;
}

uint8_t link_byte(void) {
    return REG_SB;
}
