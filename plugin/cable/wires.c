/* Every line is pulled up, and low when any console on it pulls it low. */
#include "cable/modes.h"

static uint32_t neighbour(const struct lsk_cable *cable, uint32_t player, uint32_t in_chain) {
    const uint32_t other = cable->kind == LSK_CABLE_GBA ? in_chain : player ^ 1U;
    return other < cable->players && lsk_has_player(lsk_wires_peers(cable, player), other)
               ? other
               : LSK_NOBODY;
}

uint32_t lsk_wires_upstream(const struct lsk_cable *cable, uint32_t player) {
    return neighbour(cable, player, player == 0 ? LSK_NOBODY : player - 1);
}

uint32_t lsk_wires_downstream(const struct lsk_cable *cable, uint32_t player) {
    return neighbour(cable, player, player + 1);
}

static uint8_t pulls_low(const struct lsk_cable *cable, uint32_t player) {
    const struct lsk_port *port = &cable->ports[player];
    switch (port->mode) {
    case LSK_MODE_GB:
    case LSK_MODE_NORMAL_8:
    case LSK_MODE_NORMAL_32:
        return lsk_shift_pulls_low(cable, player);
    case LSK_MODE_MULTI:
        return port->clocking ? LSK_PIN_SC : 0;
    case LSK_MODE_UART:
        return lsk_uart_pulls_low(cable, player);
    case LSK_MODE_GPIO:
        return lsk_gpio_pulls_low(port);
    case LSK_MODE_JOY_BUS:
        return LSK_PIN_SC | LSK_PIN_SD;
    default:
        return 0;
    }
}

/* Which of this console's pins go low when `peer` pulls `low` low. */
static uint8_t carried(const struct lsk_cable *cable, uint32_t player, uint32_t peer, uint8_t low) {
    uint8_t here = 0;
    if (cable->kind == LSK_CABLE_UART) {
        here |= (low & LSK_PIN_SC) != 0 ? LSK_PIN_SD : 0;
        here |= (low & LSK_PIN_SD) != 0 ? LSK_PIN_SC : 0;
    } else {
        here |= low & (cable->kind == LSK_CABLE_GBA ? LSK_PIN_SC | LSK_PIN_SD : LSK_PIN_SC);
    }
    if ((low & LSK_PIN_SO) != 0 && lsk_wires_upstream(cable, player) == peer) {
        here |= LSK_PIN_SI;
    }
    if ((low & LSK_PIN_SI) != 0 && lsk_wires_downstream(cable, player) == peer) {
        here |= LSK_PIN_SO;
    }
    return here;
}

/* Whether a dropped transfer holds the contact between two consoles open. */
static bool parted(const struct lsk_cable *cable, uint32_t player, uint32_t peer) {
    for (uint32_t owner = 0; owner < cable->players; owner++) {
        const struct lsk_port *port = &cable->ports[owner];
        if (port->clocking && (lsk_transfer_cut_off(&port->transfer) &
                               (lsk_player_bit(player) | lsk_player_bit(peer))) != 0) {
            return true;
        }
    }
    return false;
}

bool lsk_wires_si_is_high(const struct lsk_cable *cable, uint32_t player) {
    return !lsk_wires_si_grounded(cable, player) &&
           (lsk_wires_levels(cable, player) & LSK_PIN_SI) != 0;
}

uint8_t lsk_wires_levels(const struct lsk_cable *cable, uint32_t player) {
    uint8_t low = pulls_low(cable, player);
    if (lsk_wires_si_grounded(cable, player)) {
        low |= LSK_PIN_SI;
    }
    const uint8_t peers = lsk_wires_peers(cable, player);
    for (uint32_t peer = 0; peer < cable->players; peer++) {
        if (lsk_has_player(peers, peer) && !parted(cable, player, peer)) {
            low |= carried(cable, player, peer, pulls_low(cable, peer));
        }
    }
    return LSK_ALL_PINS & ~low;
}
