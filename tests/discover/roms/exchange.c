#include "exchange.h"

#include <stdbool.h>

enum {
    ALL_KEYS = 0x3FF,
    /* Longer than the consoles' boot times differ. */
    JOINING_FRAMES = 10,
};

volatile uint16_t linked_frames;
volatile uint16_t inbox[MOST_PLAYERS];
static volatile bool arrived;

static void on_vblank(void) {
    linked_frames++;
}

static void on_serial(void) {
    for (uint32_t slot = 0; slot < MOST_PLAYERS; slot++) {
        inbox[slot] = REG_SIOMULTI(slot);
    }
    arrived = true;
}

/* The parent waits for its next frame, by when every child has long been ready. */
void exchange(uint16_t word) {
    REG_SIOMLT_SEND = word;
    arrived = false;
    if ((REG_SIOCNT & SIO_CHILD) == 0) {
        wait_vblank();
        REG_SIOCNT |= SIO_BUSY;
    }
    while (!arrived) {
        halt();
    }
}

uint32_t join(void) {
    REG_RCNT = RCNT_SERIAL;
    REG_SIOCNT = SIO_MULTIPLAYER | SIO_BAUD_115200 | SIO_IRQ;
    irq_set(IRQ_VBLANK, on_vblank);
    irq_set(IRQ_SERIAL, on_serial);
    interrupts_on();
    while ((REG_SIOCNT & SIO_CHILD) == 0 && linked_frames < JOINING_FRAMES) {
        wait_vblank();
    }
    exchange(0);
    linked_frames = 0;
    return REG_SIOCNT >> SIO_ID_SHIFT & 3U;
}

uint16_t read_pad(void) {
    return ~REG_KEYINPUT & ALL_KEYS;
}
