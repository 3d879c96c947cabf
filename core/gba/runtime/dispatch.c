#include "hardware.h"

// Serves every interrupt that it acknowledges.
IWRAM_CODE void irq_dispatch(void) {
    uint16_t pending = REG_IE & REG_IF;
    REG_IF = pending;
    BIOS_IF |= pending;
    for (const irq_handler *handler = irq_handlers; pending; pending >>= 1, handler++) {
        if ((pending & 1) && *handler) {
            (*handler)();
        }
    }
}
