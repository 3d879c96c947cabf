// Replaces core/net/classic/rearm.c.
#include "net/classic/classic.h"

#include "gb/link_byte.h"

static volatile bool received;
static irq_handler games_vblank;

static void on_byte(void) {
    received = true;
}

// MISTAKE: one byte comes each frame, so once a frame is taken to be soon enough.
static void on_vblank(void) {
    if (games_vblank) {
        games_vblank();
    }
    if (received) {
        received = false;
        link_arm(slave_answer(link_byte()));
    }
}

void rearm_start(void) {
    received = false;
    link_open(on_byte);
    if (irq_handlers[IRQ_VBLANK] != on_vblank) {
        games_vblank = irq_handlers[IRQ_VBLANK];
        irq_set(IRQ_VBLANK, on_vblank);
    }
}
