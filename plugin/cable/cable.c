#include "cable/modes.h"

#include <string.h>

enum {
    /* How often an SI that can interrupt is sampled while bits move: half of the shortest bit. */
    SI_SAMPLE_CLOCKS = 4,
};

void lsk_cable_init(struct lsk_cable *cable, enum lsk_cable_kind kind, uint32_t players,
                    const struct lsk_cable_hooks *hooks) {
    *cable = (struct lsk_cable){
        .kind = kind,
        .players = players,
        .hooks = *hooks,
        .unplugged_until = LSK_NEVER,
    };
    lsk_cable_refresh_plugs(cable);
}

void lsk_cable_refresh_plugs(struct lsk_cable *cable) {
    if (cable->hooks.unplugged != NULL) {
        cable->unplugged =
            cable->hooks.unplugged(cable->hooks.context, cable->now, &cable->unplugged_until);
    }
    lsk_cable_settle(cable);
}

void lsk_cable_set_mode(struct lsk_cable *cable, uint32_t player, enum lsk_mode mode) {
    struct lsk_port *port = &cable->ports[player];
    if (port->mode == mode) {
        return;
    }
    if (port->clocking) {
        lsk_transfer_finish(cable, port, true);
    }
    port->mode = mode;
    port->bits_left = 0;
    port->error = false;
    port->outgoing.count = 0;
    port->incoming.count = 0;
}

void lsk_cable_power_off(struct lsk_cable *cable, uint32_t player) {
    lsk_cable_set_mode(cable, player, LSK_MODE_OFF);
    cable->ports[player] = (struct lsk_port){.color = cable->ports[player].color};
    lsk_cable_settle(cable);
}

void lsk_cable_power_on(struct lsk_cable *cable, uint32_t player, enum lsk_platform platform) {
    cable->ports[player].pins = LSK_RCNT_NOT_SERIAL;
    lsk_cable_set_mode(cable, player, platform == LSK_PLATFORM_GB ? LSK_MODE_GB : LSK_MODE_GPIO);
    lsk_cable_settle(cable);
}

void lsk_cable_settle(struct lsk_cable *cable) {
    if (cable->ports[0].mode == LSK_MODE_MULTI) {
        lsk_multi_settle(cable);
    }
    for (uint32_t player = 0; player < cable->players; player++) {
        if (cable->ports[player].mode == LSK_MODE_UART) {
            lsk_uart_settle(cable, player);
        }
    }

    bool bits_move = false;
    bool si_watched = false;
    lsk_time next = cable->unplugged_until;
    for (uint32_t player = 0; player < cable->players; player++) {
        const struct lsk_port *port = &cable->ports[player];
        if (port->mode == LSK_MODE_GPIO && lsk_port_interrupt_enabled(port)) {
            lsk_gpio_watch_si(cable, player, NULL);
            si_watched = true;
        } else if (port->clocking) {
            next = lsk_earlier(next, lsk_mode_shifts(port->mode)
                                         ? lsk_shift_next_completion(cable, player)
                                         : port->transfer.end);
            bits_move |= port->mode != LSK_MODE_MULTI;
        }
    }
    if (bits_move && si_watched) {
        next = lsk_earlier(next, (cable->now / SI_SAMPLE_CLOCKS + 1) * SI_SAMPLE_CLOCKS);
    }
    cable->next_event = next;
    cable->bits_move = bits_move;
    lsk_cable_foresee(cable);
}

static void run_to(struct lsk_cable *cable, lsk_time time) {
    cable->now = time;
    for (uint32_t player = 0; player < cable->players; player++) {
        const struct lsk_port *port = &cable->ports[player];
        if (!port->clocking) {
            continue;
        }
        if (lsk_mode_shifts(port->mode)) {
            lsk_shift_run(cable, player, time);
        } else if (port->transfer.end == time && port->mode == LSK_MODE_MULTI) {
            lsk_multi_finish(cable);
        } else if (port->transfer.end == time) {
            lsk_uart_finish(cable, player);
        }
    }
}

void lsk_cable_run_until(struct lsk_cable *cable, lsk_time time) {
    while (cable->next_event <= time) {
        run_to(cable, cable->next_event);
        if (cable->unplugged_until == cable->now) {
            lsk_cable_refresh_plugs(cable);
        } else {
            lsk_cable_settle(cable);
        }
    }
    if (time > cable->now) {
        run_to(cable, time);
    }
}

lsk_time lsk_cable_take_interrupt(struct lsk_cable *cable, uint32_t player, lsk_time time) {
    struct lsk_port *port = &cable->ports[player];
    const lsk_time oldest = lsk_cable_pending_interrupt(cable, player);
    if (oldest > time) {
        return LSK_NEVER;
    }
    port->interrupt_count--;
    memmove(port->interrupts, port->interrupts + 1, port->interrupt_count * sizeof(lsk_time));
    return oldest;
}
