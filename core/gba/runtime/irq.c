#include "hardware.h"

irq_handler irq_handlers[IRQ_COUNT];

void irq_set(enum irq source, irq_handler handler) {
    irq_handlers[source] = handler;
    if (source == IRQ_VBLANK) {
        REG_DISPSTAT |= DISPSTAT_VBLANK_IRQ;
    }
    REG_IE |= (uint16_t)(1U << source);
}

void irq_clear(enum irq source) {
    REG_IE &= (uint16_t) ~(1U << source);
    REG_IF = (uint16_t)(1U << source);
}

void halt(void) {
    __asm__ volatile("swi 0x02" ::: "r0", "r1", "r2", "r3", "memory");
}

void wait_vblank(void) {
    __asm__ volatile("swi 0x05" ::: "r0", "r1", "r2", "r3", "memory");
}
