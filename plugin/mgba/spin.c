#include "mgba/machine.h"

enum {
    /* A loop's first turn may differ from the rest. */
    VISITS_PER_TRY = 3,
    /* After each failed try a loop rests four times as long. */
    MOST_TRIES = 5,
};

void lsk_spin_note_store(struct lsk_spin *spin, const void *place) {
    const uint8_t *word = (const uint8_t *)place - (uintptr_t)place % sizeof(uint32_t);
    for (uint32_t index = 0; index < spin->store_count; index++) {
        if (spin->stores[index].word == word) {
            return;
        }
    }
    if (spin->store_count == LSK_SPIN_STORES) {
        spin->watching = false;
        return;
    }
    struct lsk_spin_store *store = &spin->stores[spin->store_count++];
    store->word = word;
    memcpy(&store->value, word, sizeof store->value);
}

static bool memory_is_as_it_was(const struct lsk_spin *spin) {
    for (uint32_t index = 0; index < spin->store_count; index++) {
        const struct lsk_spin_store *store = &spin->stores[index];
        if (memcmp(store->word, &store->value, sizeof store->value) != 0) {
            return false;
        }
    }
    return true;
}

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

/* Returns the tick up to which nothing can end the loop. */
static uint64_t wait_for_change(struct lsk_console *console, uint64_t now, uint64_t next_event) {
    const struct lsk_spin *spin = &console->spin;
    if (port_has_changed(console)) {
        return now;
    }
    const uint64_t reached = lsk_console_coast(console, now, next_event, spin->port_steady_until,
                                               spin->reads_port ? LSK_LANE_POLLING : LSK_LANE_IDLE);
    /* A peer that was behind us may have written after our last read. */
    return port_has_changed(console) ? now : reached;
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
    spin->store_count = 0;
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
        memcmp(spin->state, state, size) == 0 && memory_is_as_it_was(spin)) {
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
