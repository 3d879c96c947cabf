#include "hardware.h"

irq_handler irq_handlers[IRQ_COUNT];

void irq_set(enum irq source, irq_handler handler) {
    // Masked first, since a pointer takes two writes.
    irq_clear(source);
    irq_handlers[source] = handler;
    REG_IE |= (uint8_t)(1U << source);
}

void irq_clear(enum irq source) {
    REG_IE &= (uint8_t) ~(1U << source);
}
