/* The Game Boy's serial clock toggles whenever one bit of the counter behind DIV falls, and a data
 * bit takes two toggles. */
#include "cable/modes.h"

enum {
    SLOW_TOGGLE_CYCLES = 256,
    FAST_TOGGLE_CYCLES = 8,
    MACHINE_CYCLE = 4,
};

static uint8_t control_bits(const struct lsk_port *port) {
    return LSK_SIO_START | LSK_SIO_INTERNAL_CLOCK | (port->color ? LSK_SIO_FAST_CLOCK : 0);
}

static uint32_t toggle_cycles(const struct lsk_port *port) {
    return (port->control & LSK_SIO_FAST_CLOCK) != 0 ? FAST_TOGGLE_CYCLES : SLOW_TOGGLE_CYCLES;
}

uint8_t lsk_gb_port_read(const struct lsk_cable *cable, uint32_t player, uint32_t address) {
    const struct lsk_port *port = &cable->ports[player];
    return (uint8_t)(address == LSK_REG_SB ? port->send : port->control | ~control_bits(port));
}

static void write_control(struct lsk_cable *cable, uint32_t player, uint8_t value,
                          struct lsk_gb_divider divider) {
    struct lsk_port *port = &cable->ports[player];
    if (port->clocking) {
        lsk_transfer_finish(cable, port, true);
    }
    port->control = value & control_bits(port);
    port->bits_left = 0;
    if ((port->control & LSK_SIO_START) == 0) {
        return;
    }
    lsk_shift_arm(port);
    if ((port->control & LSK_SIO_INTERNAL_CLOCK) != 0) {
        const uint32_t toggle = toggle_cycles(port);
        const uint32_t to_first_edge = 2 * toggle - divider.cycles % toggle;
        lsk_shift_start(cable, player, cable->now + to_first_edge * divider.clocks_per_cycle,
                        2 * toggle * divider.clocks_per_cycle);
    }
}

void lsk_gb_port_write(struct lsk_cable *cable, uint32_t player, uint32_t address, uint8_t value,
                       struct lsk_gb_divider divider) {
    if (address == LSK_REG_SB) {
        cable->ports[player].send = value;
    } else {
        write_control(cable, player, value, divider);
    }
    lsk_cable_settle(cable);
}

void lsk_gb_port_reset_divider(struct lsk_cable *cable, uint32_t player) {
    struct lsk_port *port = &cable->ports[player];
    if (!port->clocking || port->next_edge <= cable->now) {
        return;
    }
    const lsk_time toggle = port->bit_clocks / 2;
    lsk_time counted = toggle - 1 - (port->next_edge - cable->now - 1) % toggle;
    /* The counter is cleared as the machine cycle of the write begins. */
    counted -= counted % (toggle / toggle_cycles(port) * MACHINE_CYCLE);
    /* The wait starts over, but if the counter's bit is high, clearing it is the fall. */
    const lsk_time saved = counted >= toggle / 2 ? toggle : 0;
    port->next_edge = port->next_edge + counted - saved;
    port->no_edge_before = cable->now + 1;
    lsk_cable_settle(cable);
}
