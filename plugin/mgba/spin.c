#include "mgba/machine.h"

enum {
    /* A loop's first turn may differ from the rest. */
    VISITS_PER_TRY = 3,
    /* After each failed try a loop rests four times as long. */
    MOST_TRIES = 5,
};

void lsk_spin_note_port_read(struct lsk_console *console, uint32_t address) {
    struct lsk_spin *spin = &console->spin;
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
        lsk_console_yield(console);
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

static void begin_turn(struct lsk_spin *spin, uint64_t now) {
    spin->watching = true;
    spin->since = now;
    spin->steady_until = LSK_NEVER;
    spin->reads_port = false;
    spin->port_steady_until = LSK_NEVER;
}

void lsk_spin_visit(struct lsk_console *console, uint32_t head, const void *state, size_t size) {
    struct lsk_spin *spin = &console->spin;
    const uint64_t now = lsk_console_current_tick(console);
    const uint32_t loop = lsk_spin_loop_at(head);
    spin->rest[loop] = 0;
    if (spin->watching && spin->head == head && now > spin->since &&
        memcmp(spin->state, state, size) == 0) {
        skip_turns(console, now);
        begin_turn(spin, lsk_console_current_tick(console));
        spin->doubts[loop] = 0;
    } else if (++spin->doubts[loop] % VISITS_PER_TRY != 0) {
        begin_turn(spin, now);
        spin->head = head;
        memcpy(spin->state, state, size);
    } else {
        const uint32_t tries = spin->doubts[loop] / VISITS_PER_TRY;
        spin->watching &= spin->head != head;
        spin->rest[loop] = (uint16_t)(1U << 2 * tries);
        spin->doubts[loop] = (uint8_t)(MIN(tries, MOST_TRIES - 1) * VISITS_PER_TRY);
    }
}
