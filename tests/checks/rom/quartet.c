/* Quartet: two to four GBAs tell one another a number each frame, often the same one. Each keeps
 * its own in `mine`, all by seat in `seats`, and the others' in `rivals`. */
#include "flaws.h"
#include "port.h"

#include "hardware.h"

enum {
    SEATS = 4,
    NOBODY = 0xFFFF,
    JOINING_FRAMES = 10,
};

volatile uint8_t flaw;
volatile uint16_t tick;
volatile uint8_t mine;
volatile uint8_t seats[SEATS];
volatile uint8_t rivals[SEATS - 1];

static volatile bool arrived;

static void on_serial(void) {
    arrived = true;
}

static bool flawed(uint8_t kind, uint32_t seat) {
    return flaw == kind && tick == FLAWED_STEP && seat == 1;
}

static NOINLINE void post(uint8_t number) {
    port_load(number);
}

static NOINLINE uint8_t collect(uint32_t seat) {
    return (uint8_t)(REG_SIOMULTI(seat) + flawed(FLAW_MISCOPY, seat));
}

static void exchange(void) {
    arrived = false;
    if ((REG_SIOCNT & SIO_CHILD) == 0) {
        wait_vblank();
        port_start();
    }
    while (!arrived) {
        halt();
    }
}

static void play(uint32_t own) {
    mine = (uint8_t)(tick % 16 < 8 ? 7 : tick * (own + 1));
    post(mine);
    exchange();
    for (uint32_t seat = 0; seat < SEATS; seat++) {
        if (seat == own) {
            seats[seat] = mine;
        } else if (REG_SIOMULTI(seat) != NOBODY && !flawed(FLAW_DEAF, seat)) {
            seats[seat] = rivals[seat - (seat > own)] = collect(seat);
        }
    }
    tick++;
}

int main(void) {
    irq_set(IRQ_VBLANK, 0);
    irq_set(IRQ_SERIAL, on_serial);
    port_open();
    interrupts_on();
    for (uint32_t frame = 0; frame < JOINING_FRAMES && (REG_SIOCNT & SIO_CHILD) == 0; frame++) {
        wait_vblank();
    }
    exchange();
    for (;;) {
        play(REG_SIOCNT >> SIO_ID_SHIFT & 3U);
    }
}
