// The `hardened` port for the GBA: 2 to 4 players in multi-player mode at 115200 baud. Owns the
// serial port and timer 3. A console's place on the cable is its player number.
#include "net/hardened/hardened.h"

#include "hardware.h"

enum {
    TIMER = 3,
    // 1.1 ms in ticks of 64 cycles, for the children to finish another handler and reload.
    GAP = 288,
};

const uint8_t hardened_port_delay = 2;

static bool started; // the parent began a transfer, and has not yet taken its words

static void restart_timer(void) {
    REG_TMCNT_H(TIMER) = 0;
    REG_TMCNT_L(TIMER) = (uint16_t)-GAP;
    REG_TMCNT_H(TIMER) = TIMER_ENABLE | TIMER_IRQ | TIMER_DIV_64;
}

static void on_serial(void) {
    uint16_t control = REG_SIOCNT;
    bool parent = !(control & SIO_CHILD);
    if ((control & SIO_BUSY) || (parent && !started)) {
        return; // late: its words are gone, or the timer has taken them
    }
    started = false;
    uint8_t first = hardened_transmit();
    REG_SIOMLT_SEND = (uint16_t)(hardened_transmit() << 8 | first);
    if (parent) {
        restart_timer();
    }
    if (control & SIO_ERROR) {
        return;
    }
    // A console learns its number from a transfer.
    uint8_t seat = control >> SIO_ID_SHIFT & 3;
    if (!hardened.greeted) {
        hardened_seat(seat);
    }
    for (uint8_t player = 0; player < (uint8_t)HARDENED_MAX_PLAYERS; player++) {
        if (player != seat) {
            uint16_t word = REG_SIOMULTI(player);
            hardened_receive(player, (uint8_t)word);
            hardened_receive(player, (uint8_t)(word >> 8));
        }
    }
}

static void on_timer(void) {
    uint16_t control = REG_SIOCNT;
    if (control & (SIO_CHILD | SIO_BUSY)) {
        return;
    }
    if (started) {
        on_serial(); // its interrupt never came
    } else if (control & SIO_ALL_READY) {
        started = true;
        REG_SIOCNT = control | SIO_BUSY;
    }
}

void hardened_port_open(void) {
    started = false;
    REG_RCNT = RCNT_SERIAL;
    REG_SIOCNT = SIO_MULTIPLAYER | SIO_BAUD_115200 | SIO_IRQ;
    REG_SIOMLT_SEND = HARDENED_IDLE << 8 | HARDENED_IDLE;
    restart_timer();
    irq_set(IRQ_SERIAL, on_serial);
    irq_set(IRQ_TIMER3, on_timer);
}

void hardened_port_update(uint8_t pad) {
    // The cable settles the roles, so the interrupt handlers do everything.
    (void)pad;
}

void hardened_port_close(void) {
    irq_clear(IRQ_SERIAL);
    irq_clear(IRQ_TIMER3);
    REG_TMCNT_H(TIMER) = 0;
    REG_SIOCNT = 0;
    REG_RCNT = RCNT_GPIO;
}
