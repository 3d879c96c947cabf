/* Shift registers on a shared clock: the Game Boy's port, and the GBA's normal modes.
 *
 * Each rising edge moves one bit out of the top of every armed register and one bit in at the
 * bottom. Nothing can tell edges apart between two accesses, so they are applied in runs. */
#include "cable/modes.h"

static uint8_t width(const struct lsk_port *port) {
    return port->mode == LSK_MODE_NORMAL_32 ? 32 : 8;
}

static uint32_t load(const struct lsk_port *port) {
    return width(port) == 32 ? port->data[0] | (uint32_t)port->data[1] << 16 : port->send & 0xFFU;
}

static void store(struct lsk_port *port, uint32_t word) {
    if (width(port) == 32) {
        port->data[0] = (uint16_t)word;
        port->data[1] = (uint16_t)(word >> 16);
    } else {
        port->send = (uint16_t)((port->send & 0xFF00U) | (word & 0xFFU));
    }
}

static bool is_listening(const struct lsk_port *port) {
    return port->bits_left > 0 && !port->clocking;
}

bool lsk_shift_any_clock(const struct lsk_cable *cable) {
    for (uint32_t player = 0; player < cable->players; player++) {
        if (cable->ports[player].clocking && lsk_mode_shifts(cable->ports[player].mode)) {
            return true;
        }
    }
    return false;
}

static uint8_t listeners(const struct lsk_cable *cable, uint32_t owner, uint8_t cut_off) {
    uint8_t players = 0;
    for (uint32_t player = 0; player < cable->players; player++) {
        players |= is_listening(&cable->ports[player]) ? lsk_player_bit(player) : 0;
    }
    return players & lsk_wires_clock_peers(cable, owner) & ~cut_off;
}

static uint8_t followers(const struct lsk_cable *cable, uint32_t owner) {
    return listeners(cable, owner, lsk_transfer_cut_off(&cable->ports[owner].transfer));
}

void lsk_shift_arm(struct lsk_port *port) {
    port->bits_left = width(port);
}

void lsk_shift_start(struct lsk_cable *cable, uint32_t player, lsk_time first_edge,
                     uint32_t bit_clocks) {
    struct lsk_port *owner = &cable->ports[player];
    owner->next_edge = first_edge;
    owner->bit_clocks = bit_clocks;
    owner->transfer = (struct lsk_transfer){
        .bits = width(owner),
        .bits_per_second = LSK_CLOCKS_PER_SECOND / bit_clocks,
        .members = listeners(cable, player, 0) | lsk_player_bit(player),
    };
    for (uint32_t member = 0; member < cable->players; member++) {
        if (lsk_has_player(owner->transfer.members, member)) {
            owner->transfer.sent[member] = load(&cable->ports[member]);
        }
    }
    lsk_transfer_begin(cable, owner);
}

lsk_time lsk_shift_edge(const struct lsk_port *owner, uint32_t count) {
    const lsk_time delay = count == owner->bits_left ? owner->transfer.disturbance.delay : 0;
    const lsk_time edge = owner->next_edge + (lsk_time)(count - 1) * owner->bit_clocks;
    return lsk_later(edge + delay, owner->no_edge_before);
}

static uint32_t edges_done(const struct lsk_port *owner) {
    return (uint32_t)(owner->transfer.bits - owner->bits_left);
}

/* How many of the coming edges a console that slips will still miss. */
static uint32_t edges_to_miss(const struct lsk_port *owner, uint32_t player) {
    const uint32_t missed = owner->transfer.disturbance.missed_edges[player];
    return player != owner->transfer.owner && missed > edges_done(owner)
               ? missed - edges_done(owner)
               : 0;
}

/* The longest run of edges over which every console does one thing. */
static uint32_t run_length(const struct lsk_cable *cable, uint32_t player) {
    const struct lsk_port *owner = &cable->ports[player];
    const uint8_t following = followers(cable, player);
    uint32_t count = owner->bits_left;
    for (uint32_t other = 0; other < cable->players; other++) {
        const struct lsk_port *port = &cable->ports[other];
        if (other != player && port->clocking) {
            return 1; /* two clocks interleave */
        }
        if (lsk_has_player(following, other)) {
            const uint32_t to_miss = edges_to_miss(owner, other);
            const uint32_t limit = to_miss > 0 ? to_miss : port->bits_left;
            count = limit < count ? limit : count;
        }
    }
    return count;
}

lsk_time lsk_shift_next_completion(const struct lsk_cable *cable, uint32_t player) {
    return lsk_shift_edge(&cable->ports[player], run_length(cable, player));
}

static uint32_t repeat(bool high, uint32_t count) {
    return high ? lsk_low_bits(count) : 0;
}

static bool top_bit(const struct lsk_port *port) {
    return (load(port) >> (width(port) - 1) & 1U) != 0;
}

/* The next `count` bits on a console's SI. `moving` are the registers that these edges shift. */
static uint32_t incoming(const struct lsk_cable *cable, const struct lsk_port *owner,
                         uint8_t moving, uint32_t player, uint32_t count) {
    const struct lsk_transfer *transfer = &owner->transfer;
    const uint32_t below = owner->bits_left - count;
    const uint32_t source = lsk_wires_upstream(cable, player);
    uint32_t bits = 0;
    if (lsk_has_player(transfer->disturbance.blanked, player) ||
        (source != LSK_NOBODY && cable->ports[source].clocking && source != transfer->owner)) {
        bits = UINT32_MAX;
    } else if (source == LSK_NOBODY || !lsk_has_player(moving, source)) {
        bits = repeat(lsk_wires_si_is_high(cable, player), count);
    } else if (transfer->disturbance.lag[player] > 0) {
        bits = lsk_transfer_hear(cable, transfer, source, player) >> below;
    } else {
        bits = load(&cable->ports[source]) >> (width(&cable->ports[source]) - count);
    }
    return (bits ^ transfer->disturbance.flips[player] >> below) & lsk_low_bits(count);
}

static void shift_in(struct lsk_cable *cable, struct lsk_transfer *transfer, uint32_t player,
                     uint32_t bits, uint32_t count) {
    struct lsk_port *port = &cable->ports[player];
    if (!lsk_has_player(transfer->members, player)) {
        transfer->members |= lsk_player_bit(player);
        transfer->sent[player] = load(port);
    }
    transfer->received[player] = transfer->received[player] << count | bits;
    store(port, (uint32_t)((uint64_t)load(port) << count) | bits);
    port->bits_left = (uint8_t)(port->bits_left - count);
    if (port->bits_left == 0) {
        port->control &= (uint16_t)~LSK_SIO_START;
        port->so_high = (port->control & LSK_SIO_IDLE_SO) != 0;
        lsk_port_interrupt(cable, player, cable->now, transfer);
    }
}

void lsk_shift_run(struct lsk_cable *cable, uint32_t player, lsk_time time) {
    struct lsk_port *owner = &cable->ports[player];
    if (lsk_shift_edge(owner, 1) > time) {
        return;
    }
    const lsk_time due = (time - owner->next_edge) / owner->bit_clocks + 1;
    uint32_t count = run_length(cable, player);
    count = due < count ? (uint32_t)due : count;
    if (lsk_shift_edge(owner, count) > time) {
        count--; /* the last edge is delayed */
    }

    uint8_t moving = followers(cable, player) | lsk_player_bit(player);
    for (uint32_t other = 0; other < cable->players; other++) {
        if (edges_to_miss(owner, other) > 0) {
            moving &= (uint8_t)~lsk_player_bit(other);
        }
    }
    uint32_t bits[LSK_MAX_PLAYERS] = {0};
    for (uint32_t other = 0; other < cable->players; other++) {
        if (lsk_has_player(moving, other)) {
            bits[other] = incoming(cable, owner, moving, other, count);
        }
    }
    for (uint32_t other = 0; other < cable->players; other++) {
        if (lsk_has_player(moving, other)) {
            shift_in(cable, &owner->transfer, other, bits[other], count);
        }
    }
    owner->next_edge += (lsk_time)count * owner->bit_clocks;
    if (owner->bits_left == 0) {
        lsk_transfer_finish(cable, owner, false);
    }
}

static bool is_clocked(const struct lsk_cable *cable, uint32_t player) {
    for (uint32_t owner = 0; owner < cable->players; owner++) {
        const struct lsk_port *port = &cable->ports[owner];
        if (port->clocking && lsk_mode_shifts(port->mode) &&
            (owner == player || lsk_has_player(followers(cable, owner), player))) {
            return true;
        }
    }
    return false;
}

uint8_t lsk_shift_pulls_low(const struct lsk_cable *cable, uint32_t player) {
    const struct lsk_port *port = &cable->ports[player];
    uint8_t low = LSK_PIN_SD;
    if (port->clocking && lsk_shift_edge(port, 1) <= cable->now + port->bit_clocks / 2) {
        low |= LSK_PIN_SC;
    }
    const bool idle_high = port->mode == LSK_MODE_GB || port->so_high;
    if (!(is_clocked(cable, player) ? top_bit(port) : idle_high)) {
        low |= LSK_PIN_SO;
    }
    return low;
}
