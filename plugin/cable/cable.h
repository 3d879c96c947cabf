/* The serial ports of up to four consoles and the wires between them.
 *
 * A plain struct with no emulator, allocation or I/O inside. Its owner moves it through time and
 * applies the consoles' register accesses in time order:
 *
 *     lsk_cable_advance(cable, now);
 *     lsk_gba_port_write(cable, player, LSK_REG_SIOCNT, value);
 *     ...
 *     while ((at = lsk_cable_take_interrupt(cable, player, now)) != LSK_NEVER) raise(at);
 *
 * What the cable does by itself at time T comes before any access at T. An access at T causes no
 * interrupt before T + 1. */
#ifndef LSK_CABLE_CABLE_H
#define LSK_CABLE_CABLE_H

#include "cable/transfer.h"

enum lsk_cable_kind {
    LSK_CABLE_NONE,
    LSK_CABLE_GBA,  /* SC and SD are buses, each SO feeds the next SI, player 1's SI is grounded */
    LSK_CABLE_GB,   /* SC straight, SI and SO crossed, no SD */
    LSK_CABLE_UART, /* SI and SO crossed, SC and SD crossed */
};

/* Something that a game looked for and that we cannot plug in. */
enum lsk_device {
    LSK_DEVICE_NONE,
    LSK_DEVICE_WIRELESS_ADAPTER,
    LSK_DEVICE_JOY_BUS,
};

/* Any of them may be NULL. */
struct lsk_cable_hooks {
    void *context;
    /* A transfer is starting: fill in its `disturbance`. */
    void (*disturb)(void *context, struct lsk_transfer *transfer);
    void (*finished)(void *context, const struct lsk_transfer *transfer);
    /* Whose plug is out at `now`, and `*until` when that may next change. */
    uint8_t (*unplugged)(void *context, lsk_time now, lsk_time *until);
};

enum {
    LSK_UART_FIFO_SIZE = 4,
    LSK_MAX_PENDING_INTERRUPTS = 64,
};

struct lsk_fifo {
    uint8_t bytes[LSK_UART_FIFO_SIZE];
    uint8_t count;
};

struct lsk_port {
    enum lsk_mode mode;
    bool color; /* a Game Boy that has the fast clock */

    uint16_t control; /* SIOCNT's writable bits, or SC */
    uint16_t pins;    /* RCNT's writable bits */
    uint16_t send;    /* SIOMLT_SEND, SIODATA8, or SB */
    uint16_t data[LSK_MAX_PLAYERS];
    uint16_t joy_control;
    uint16_t joy_status;

    uint8_t multi_id;
    bool error;
    bool so_high;      /* normal mode: SO between transfers */
    bool si_was_high;  /* general-purpose mode: to find a falling edge */
    uint8_t bits_left; /* of the word in the shift register; zero unless armed */
    struct lsk_fifo outgoing;
    struct lsk_fifo incoming;

    /* The transfer that this console owns, while `clocking`. */
    bool clocking;
    struct lsk_transfer transfer;
    lsk_time next_edge;      /* without the transfer's delay */
    lsk_time no_edge_before; /* a write to DIV can put `next_edge` just behind itself */
    uint32_t bit_clocks;
    uint8_t speakers; /* multi-player: whose word gets on the wire */
    uint8_t hearers;  /* multi-player: who can make it out */

    uint32_t history[LSK_MAX_LAG + 1]; /* the words that it sent, for a peer that lags */
    uint64_t words_sent;

    lsk_time interrupts[LSK_MAX_PENDING_INTERRUPTS]; /* in order */
    uint32_t interrupt_count;
};

struct lsk_cable {
    enum lsk_cable_kind kind;
    uint32_t players;
    struct lsk_cable_hooks hooks;
    lsk_time now;
    lsk_time next_event;
    /* If no console touches its port, advancing raises no interrupt on this one before then. */
    lsk_time quiet_until[LSK_MAX_PLAYERS];
    /* A peer's access takes at least this long to interrupt the console, until it next touches its
     * own port. LSK_NEVER if no peer can. */
    lsk_time lookahead[LSK_MAX_PLAYERS];
    bool bits_move; /* a shift register or a UART is at work */
    uint8_t unplugged;
    lsk_time unplugged_until;
    uint64_t transfers_started;
    enum lsk_device missing_device;
    struct lsk_port ports[LSK_MAX_PLAYERS];
};

/* Every console starts without power. */
void lsk_cable_init(struct lsk_cable *cable, enum lsk_cable_kind kind, uint32_t players,
                    const struct lsk_cable_hooks *hooks);

void lsk_cable_run_until(struct lsk_cable *cable, lsk_time time);

/* The same, and quick when only the clock moves. Does nothing if `time` has passed. */
static inline void lsk_cable_advance(struct lsk_cable *cable, lsk_time time) {
    if (cable->next_event <= time || cable->bits_move) {
        lsk_cable_run_until(cable, time);
    } else {
        cable->now = lsk_later(cable->now, time);
    }
}

void lsk_cable_power_on(struct lsk_cable *cable, uint32_t player, enum lsk_platform platform);
void lsk_cable_power_off(struct lsk_cable *cable, uint32_t player);

/* Asks the `unplugged` hook again, after its answer changed. */
void lsk_cable_refresh_plugs(struct lsk_cable *cable);

/* Removes and returns the time of a console's oldest interrupt up to `time`, or LSK_NEVER. */
lsk_time lsk_cable_take_interrupt(struct lsk_cable *cable, uint32_t player, lsk_time time);

/* The time of the oldest interrupt that waits to be taken. */
static inline lsk_time lsk_cable_pending_interrupt(const struct lsk_cable *cable, uint32_t player) {
    const struct lsk_port *port = &cable->ports[player];
    return port->interrupt_count > 0 ? port->interrupts[0] : LSK_NEVER;
}

#endif
