/* GBA general-purpose mode: four pins under the game's control. */
#include "cable/modes.h"

uint8_t lsk_gpio_pulls_low(const struct lsk_port *port) {
    return (uint8_t)(LSK_ALL_PINS & port->pins >> LSK_RCNT_DIRECTION_SHIFT & ~port->pins);
}

void lsk_gpio_watch_si(struct lsk_cable *cable, uint32_t player, const struct lsk_transfer *cause) {
    struct lsk_port *port = &cable->ports[player];
    const bool high = lsk_wires_si_is_high(cable, player);
    if (port->si_was_high && !high) {
        lsk_port_interrupt(cable, player, cable->now + 1, cause);
    }
    port->si_was_high = high;
}

/* A change that a peer in this mode can see counts as a transfer, of no length. */
void lsk_gpio_outputs_changed(struct lsk_cable *cable, uint32_t player) {
    struct lsk_port *port = &cable->ports[player];
    uint8_t watchers = 0;
    for (uint32_t peer = 0; peer < cable->players; peer++) {
        watchers |= cable->ports[peer].mode == LSK_MODE_GPIO ? lsk_player_bit(peer) : 0;
    }
    watchers &= lsk_wires_peers(cable, player);
    if (watchers == 0) {
        return;
    }
    struct lsk_transfer *transfer = &port->transfer;
    *transfer = (struct lsk_transfer){.bits = 4, .members = watchers | lsk_player_bit(player)};
    transfer->sent[player] = LSK_ALL_PINS & ~(uint32_t)lsk_gpio_pulls_low(port);
    lsk_transfer_begin(cable, port);
    for (uint32_t member = 0; member < cable->players; member++) {
        if (lsk_has_player(transfer->members, member)) {
            transfer->received[member] = lsk_wires_levels(cable, member);
            lsk_gpio_watch_si(cable, member, transfer);
        }
    }
    lsk_transfer_finish(cable, port, false);
}
