#include "mgba/machine.h"

enum {
    LEAST_PATIENCE = 64,
    MOST_PATIENCE = 8192,
    /* A turn may hold inner loops and calls. */
    MOST_OTHER_JUMPS = 6,
};

void lsk_spin_note_port_read(struct lsk_console *console, uint32_t address) {
    struct lsk_spin *spin = &console->spin;
    if (!spin->watching) {
        return;
    }
    if (!spin->reads_port) {
        spin->reads_port = true;
        spin->port_changes = console->link->changes;
    }
    spin->port_steady_until =
        lsk_earlier(spin->port_steady_until,
                    lsk_port_steady_until(&console->link->cable, console->player, address));
}

static bool port_has_changed(const struct lsk_console *console) {
    return console->spin.reads_port && console->spin.port_changes != console->link->changes;
}

/* Waits like an idle console, so that its peers need not stop for each of its turns. Returns the
 * tick up to which nothing can end the loop. */
static uint64_t wait_for_change(struct lsk_console *console, uint64_t now, uint64_t next_event) {
    const struct lsk_spin *spin = &console->spin;
    struct lsk_link *link = console->link;
    /* Strictly before a change, or a peer could bring the cable there while we lag behind. */
    const lsk_time change = lsk_earlier(spin->port_steady_until, link->barrier);
    lsk_time time = lsk_earlier(lsk_console_time_of(console, next_event), change - 1);
    const lsk_time since = lsk_console_time_of(console, now);
    if (time <= since || port_has_changed(console)) {
        return now;
    }
    link->lanes[console->player] = (struct lsk_lane){
        .state = spin->reads_port ? LSK_LANE_POLLING : LSK_LANE_IDLE,
        .time = time,
        .polling_since = since,
    };
    while (!(spin->reads_port ? lsk_link_may_poll : lsk_link_may_reach)(link, console->player,
                                                                        &time)) {
        lsk_fiber_yield(console->fiber);
    }
    /* A peer that was behind us may have written after our last read. */
    return port_has_changed(console) ? now : lsk_console_tick_at(console, time + 1) - 1;
}

static void skip_turns(struct lsk_console *console, uint64_t now) {
    const uint64_t turn = now - console->spin.since;
    struct mTiming *timing = console->timing;
    const uint64_t next_event = now + (uint64_t)MAX(mTimingNextEvent(timing), 0);
    uint64_t limit = MIN(next_event, console->spin.steady_until);
    if (limit < now + turn) {
        return;
    }
    const bool asks_link = console->spin.reads_port || limit > console->horizon;
    limit = asks_link ? wait_for_change(console, now, limit) : limit;
    if (limit > now) {
        *timing->relativeCycles += (int32_t)((uint32_t)(limit - now) / (uint32_t)turn * turn);
    }
    if (asks_link) {
        *timing->nextEvent = (int32_t)(next_event - console->ticks);
        lsk_console_end_access(console);
    }
}

static void watch_turn(struct lsk_spin *spin, uint64_t now, uint32_t head, const void *state,
                       size_t size) {
    spin->watching = true;
    spin->head = head;
    spin->since = now;
    spin->steady_until = LSK_NEVER;
    spin->reads_port = false;
    spin->port_steady_until = LSK_NEVER;
    memcpy(spin->state, state, size);
}

void lsk_spin_visit(struct lsk_console *console, uint32_t head, const void *state, size_t size) {
    struct lsk_spin *spin = &console->spin;
    const uint64_t now = lsk_console_current_tick(console);
    if (spin->watching && spin->head == head && now > spin->since &&
        memcmp(spin->state, state, size) == 0) {
        skip_turns(console, now);
        watch_turn(spin, lsk_console_current_tick(console), head, state, size);
        spin->patience = 0;
        spin->other_jumps = 0;
    } else if (++spin->other_jumps > MOST_OTHER_JUMPS) {
        spin->watching = false;
        spin->patience = CLAMP(2 * spin->patience, LEAST_PATIENCE, MOST_PATIENCE);
        spin->probe_at = now + spin->patience;
        spin->other_jumps = 0;
    } else if (!spin->watching || spin->head == head) {
        watch_turn(spin, now, head, state, size);
    }
}
