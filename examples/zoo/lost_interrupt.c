// Replaces core/gba/runtime/dispatch.c.
#include "hardware.h"

IWRAM_CODE void irq_dispatch(void) {
    uint16_t pending = REG_IE & REG_IF;
    REG_IF = pending;
    BIOS_IF |= pending;
    for (const irq_handler *handler = irq_handlers; pending; pending >>= 1, handler++) {
        if (pending & 1) {
            if (*handler) {
                (*handler)();
            }
            return; // MISTAKE: the others were acknowledged too, and will not come again
        }
    }
}
