/* What the cable can promise about the future, so that consoles may run ahead of one another. */
#include "cable/modes.h"

enum {
    FASTEST_NORMAL_BIT_CLOCKS = 8,
    /* Writing DIV can make the Game Boy's clock toggle in half of its usual time. */
    FASTEST_GB_TOGGLE_CLOCKS = 128 * LSK_CLOCKS_PER_GB_CYCLE,
    FASTEST_COLOR_TOGGLE_CLOCKS = 4 * LSK_CLOCKS_PER_GB_CYCLE / 2,
};

static bool can_be_interrupted(const struct lsk_port *port) {
    return lsk_port_interrupt_enabled(port) &&
           (!lsk_mode_shifts(port->mode) || port->bits_left > 0);
}

static lsk_time listener_lookahead(const struct lsk_cable *cable, uint32_t player) {
    const struct lsk_port *port = &cable->ports[player];
    if (lsk_shift_any_clock(cable)) {
        return 1;
    }
    if (port->mode != LSK_MODE_GB) {
        return port->bits_left * FASTEST_NORMAL_BIT_CLOCKS / (cable->players - 1);
    }
    const bool fast_peer = cable->ports[player ^ 1U].color;
    return (2U * port->bits_left - 1) *
           (fast_peer ? FASTEST_COLOR_TOGGLE_CLOCKS : FASTEST_GB_TOGGLE_CLOCKS);
}

static lsk_time lookahead(const struct lsk_cable *cable, uint32_t player) {
    const struct lsk_port *port = &cable->ports[player];
    if (cable->kind == LSK_CABLE_NONE || cable->players == 1) {
        return LSK_NEVER;
    }
    switch (port->mode) {
    case LSK_MODE_MULTI:
        /* A parent waits for nobody, unless a peer's transfer is what puts its plug back. */
        return player == 0 && cable->unplugged == 0 ? LSK_NEVER
                                                    : LSK_MULTI_ROUND_CLOCKS[LSK_SIO_BAUD][0];
    case LSK_MODE_UART:
        return LSK_UART_SHORTEST_FRAME;
    case LSK_MODE_GPIO:
        return 1;
    default:
        return port->clocking ? LSK_NEVER : listener_lookahead(cable, player);
    }
}

void lsk_cable_foresee(struct lsk_cable *cable) {
    for (uint32_t player = 0; player < cable->players; player++) {
        const bool listens = can_be_interrupted(&cable->ports[player]);
        cable->quiet_until[player] = listens ? cable->next_event : LSK_NEVER;
        cable->lookahead[player] = listens ? lookahead(cable, player) : LSK_NEVER;
    }
}

static lsk_time next_edge(const struct lsk_cable *cable) {
    lsk_time next = cable->next_event;
    for (uint32_t player = 0; player < cable->players; player++) {
        const struct lsk_port *port = &cable->ports[player];
        if (port->clocking && lsk_mode_shifts(port->mode)) {
            next = lsk_earlier(next, lsk_shift_edge(port, 1));
        }
    }
    return next;
}

lsk_time lsk_port_steady_until(const struct lsk_cable *cable, uint32_t player, uint32_t address) {
    const struct lsk_port *port = &cable->ports[player];
    if (port->mode == LSK_MODE_UART && address != LSK_REG_RCNT) {
        return address == LSK_REG_SIOCNT && !port->error ? cable->next_event : cable->now;
    }
    if (address == LSK_REG_SC || (port->mode == LSK_MODE_MULTI && address != LSK_REG_RCNT)) {
        return cable->next_event;
    }
    if (address == LSK_REG_SIOCNT && lsk_wires_si_grounded(cable, player)) {
        return cable->next_event;
    }
    if (address == LSK_REG_SIOCNT || address == LSK_REG_RCNT) {
        return cable->bits_move ? cable->now : cable->next_event;
    }
    return next_edge(cable);
}
