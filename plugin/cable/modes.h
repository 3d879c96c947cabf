/* What the cable's own files share: the wiring, the life of a transfer, and one engine per mode. */
#ifndef LSK_CABLE_MODES_H
#define LSK_CABLE_MODES_H

#include "cable/registers.h"

/* wires.c. Pins are in the order of RCNT's bits. */
enum {
    LSK_PIN_SC = 1 << 0,
    LSK_PIN_SD = 1 << 1,
    LSK_PIN_SI = 1 << 2,
    LSK_PIN_SO = 1 << 3,
    LSK_ALL_PINS = 0xF,
    LSK_NOBODY = LSK_MAX_PLAYERS,
};

/* The other consoles that are plugged into the same cable as this one. */
static inline uint8_t lsk_wires_peers(const struct lsk_cable *cable, uint32_t player) {
    if (cable->kind == LSK_CABLE_NONE || lsk_has_player(cable->unplugged, player)) {
        return 0;
    }
    return (uint8_t)(lsk_low_bits(cable->players) & ~(uint32_t)cable->unplugged & ~(1U << player));
}
/* Those of them that share its SC. */
static inline uint8_t lsk_wires_clock_peers(const struct lsk_cable *cable, uint32_t player) {
    return cable->kind == LSK_CABLE_UART ? 0 : lsk_wires_peers(cable, player);
}
/* Whose SO reaches this SI, and whose SI this SO reaches; LSK_NOBODY if none. */
uint32_t lsk_wires_upstream(const struct lsk_cable *cable, uint32_t player);
uint32_t lsk_wires_downstream(const struct lsk_cable *cable, uint32_t player);
static inline bool lsk_wires_si_grounded(const struct lsk_cable *cable, uint32_t player) {
    return cable->kind == LSK_CABLE_GBA && player == 0 && !lsk_has_player(cable->unplugged, 0);
}
bool lsk_wires_si_is_high(const struct lsk_cable *cable, uint32_t player);
/* The pins that are high. */
uint8_t lsk_wires_levels(const struct lsk_cable *cable, uint32_t player);

/* transfer.c */
static inline uint32_t lsk_baud_rate(uint16_t control) {
    static const uint32_t rates[] = {9600, 38400, 57600, 115200};
    return rates[control & LSK_SIO_BAUD];
}
/* Numbers the port's transfer, whose `sent` words are set, and lets the faults at it. */
void lsk_transfer_begin(struct lsk_cable *cable, struct lsk_port *owner);
void lsk_transfer_finish(struct lsk_cable *cable, struct lsk_port *owner, bool cancelled);
/* The consoles that a drop parts from the owner. */
static inline uint8_t lsk_transfer_cut_off(const struct lsk_transfer *transfer) {
    const uint8_t dropped = transfer->disturbance.dropped;
    return lsk_has_player(dropped, transfer->owner) ? (uint8_t)~lsk_player_bit(transfer->owner)
                                                    : dropped;
}
/* What `receiver` hears when `sender` sends its word, before any bits flip. */
uint32_t lsk_transfer_hear(const struct lsk_cable *cable, const struct lsk_transfer *transfer,
                           uint32_t sender, uint32_t receiver);
/* Raises the console's interrupt at `time` if it is enabled. `cause` may be NULL. */
void lsk_port_interrupt(struct lsk_cable *cable, uint32_t player, lsk_time time,
                        const struct lsk_transfer *cause);
static inline bool lsk_port_interrupt_enabled(const struct lsk_port *port) {
    switch (port->mode) {
    case LSK_MODE_OFF:
    case LSK_MODE_JOY_BUS:
        return false;
    case LSK_MODE_GB:
        return true;
    case LSK_MODE_GPIO:
        return (port->pins & LSK_RCNT_SI_IRQ) != 0;
    default:
        return (port->control & LSK_SIO_IRQ) != 0;
    }
}

/* cable.c */
void lsk_cable_set_mode(struct lsk_cable *cable, uint32_t player, enum lsk_mode mode);
/* Call after any change: lets the ports react to it, and finds the next event. */
void lsk_cable_settle(struct lsk_cable *cable);

/* foresight.c. Works out `quiet_until` and `lookahead`. */
void lsk_cable_foresee(struct lsk_cable *cable);

/* shift.c: the Game Boy, and the GBA's normal modes. */
static inline bool lsk_mode_shifts(enum lsk_mode mode) {
    return mode == LSK_MODE_GB || mode == LSK_MODE_NORMAL_8 || mode == LSK_MODE_NORMAL_32;
}
bool lsk_shift_any_clock(const struct lsk_cable *cable);
void lsk_shift_arm(struct lsk_port *port);
void lsk_shift_start(struct lsk_cable *cable, uint32_t player, lsk_time first_edge,
                     uint32_t bit_clocks);
/* When the owner's clock gives its `count`th edge from now. */
lsk_time lsk_shift_edge(const struct lsk_port *owner, uint32_t count);
/* The next edge that may complete a word on any console. */
lsk_time lsk_shift_next_completion(const struct lsk_cable *cable, uint32_t player);
/* Applies the edges up to `time`, which is not past the next completion. */
void lsk_shift_run(struct lsk_cable *cable, uint32_t player, lsk_time time);
uint8_t lsk_shift_pulls_low(const struct lsk_cable *cable, uint32_t player);

/* multi.c */
extern const uint32_t LSK_MULTI_ROUND_CLOCKS[4][LSK_MAX_PLAYERS];
uint16_t lsk_multi_status(const struct lsk_cable *cable, uint32_t player);
void lsk_multi_settle(struct lsk_cable *cable);
void lsk_multi_finish(struct lsk_cable *cable);

/* uart.c */
enum {
    LSK_UART_SHORTEST_FRAME = 1300,
};
uint16_t lsk_uart_read_status(struct lsk_port *port);
uint8_t lsk_uart_read_byte(struct lsk_port *port);
void lsk_uart_write_byte(struct lsk_port *port, uint8_t byte);
void lsk_uart_control_changed(struct lsk_port *port, uint16_t before);
void lsk_uart_settle(struct lsk_cable *cable, uint32_t player);
void lsk_uart_finish(struct lsk_cable *cable, uint32_t player);
uint8_t lsk_uart_pulls_low(const struct lsk_cable *cable, uint32_t player);

/* gpio.c */
uint8_t lsk_gpio_pulls_low(const struct lsk_port *port);
void lsk_gpio_outputs_changed(struct lsk_cable *cable, uint32_t player);
void lsk_gpio_watch_si(struct lsk_cable *cable, uint32_t player, const struct lsk_transfer *cause);

#endif
