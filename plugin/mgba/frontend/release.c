/* A console at the barrier may stand in mid-instruction, on its fiber. It is run on, out of the
 * others' sight, to an event between two instructions, where the fiber holds nothing of value. */
#include "mgba/frontend/guest.h"

#include "mgba/machine.h"

#include <mgba/internal/gb/gb.h>
#include <mgba/internal/gb/io.h>
#include <mgba/internal/gba/gba.h>
#include <mgba/internal/gba/io.h>
#include <mgba/internal/sm83/sm83.h>

struct stop {
    struct mTimingEvent event;
    struct lsk_console *console;
    bool reached;
};

static bool is_gb(const struct lsk_console *console) {
    return console->machine->platform == LSK_PLATFORM_GB;
}

/* The Game Boy runs events inside instructions too. */
static void try_to_stop(struct mTiming *timing, void *context, uint32_t late G_GNUC_UNUSED) {
    struct stop *stop = context;
    const struct SM83Core *cpu = stop->console->core->cpu;
    if (is_gb(stop->console) && cpu->executionState != SM83_CORE_FETCH) {
        mTimingSchedule(timing, &stop->event, 1);
        return;
    }
    stop->reached = true;
    *timing->nextEvent = 0;
    lsk_fiber_yield(stop->console->fiber);
}

static void run_to_stop(struct lsk_console *console) {
    struct stop stop = {
        .event = {.context = &stop, .callback = try_to_stop, .name = "linksoak stop"},
        .console = console,
    };
    mTimingSchedule(console->timing, &stop.event, 0);
    while (console->on && !stop.reached) {
        lsk_console_resume(console);
    }
    mTimingDeschedule(console->timing, &stop.event);
}

static void return_gb_port(struct GB *board, const struct lsk_port *port) {
    GBIOWrite(board, GB_REG_SB, (uint8_t)port->send);
    GBIOWrite(board, GB_REG_SC, (uint8_t)port->control);
}

static void return_gba_port(struct GBA *board, const struct lsk_port *port) {
    GBAIOWrite(board, REG_RCNT, port->pins);
    GBAIOWrite(board, REG_SIOCNT, port->control);
    board->memory.io[REG_SIOMLT_SEND / 2] = port->send;
    memcpy(&board->memory.io[REG_SIOMULTI0 / 2], port->data, sizeof port->data);
}

/* Until it is put back from a copy, the link holds nobody up and tells nobody anything. */
static void isolate(struct lsk_link *link, uint32_t player) {
    link->cable.hooks = (struct lsk_cable_hooks){0};
    link->cable.unplugged_until = LSK_NEVER;
    link->barrier += LSK_CLOCKS_PER_SECOND;
    link->faults.next_upset[player] = LSK_NEVER;
    for (uint32_t peer = 0; peer < link->cable.players; peer++) {
        if (peer != player) {
            lsk_link_vacate(link, peer);
        }
    }
}

void lsk_link_vacate(struct lsk_link *link, uint32_t player) {
    lsk_cable_power_off(&link->cable, player);
    link->lanes[player] = (struct lsk_lane){.state = LSK_LANE_RUNNING, .time = LSK_NEVER};
}

void lsk_console_release(struct lsk_console *console) {
    struct lsk_link *link = console->link;
    const struct lsk_link kept = *link;
    g_array_set_size(console->observers, 0);
    g_array_set_size(console->watches, 0);
    console->options.keys = NULL;
    isolate(link, console->player);
    run_to_stop(console);

    const struct lsk_port *port = &link->cable.ports[console->player];
    if (console->on && is_gb(console)) {
        return_gb_port(console->core->board, port);
    } else if (console->on) {
        return_gba_port(console->core->board, port);
    } else if (console->has_booted || !console->options.already_running) {
        console->core->reset(console->core);
    }
    *link = kept;
    lsk_link_vacate(link, console->player);
}
