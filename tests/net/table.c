#include "table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

unsigned table_random(struct table *table, unsigned below) {
    table->random = table->random * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((table->random >> 32) * below >> 32);
}

static bool happens(struct table *table, unsigned per_thousand) {
    return per_thousand && table_random(table, 1000) < per_thousand;
}

void table_power_on(struct table *table, unsigned player, uint16_t nonce) {
    hardened_open(player ? 2 : table->players, player ? 0 : table->delay, nonce);
    hardened_seat(player);
    table->consoles[player] = (struct console){.link = hardened, .on = true, .given = table->delay};
}

void table_power_all(struct table *table) {
    for (unsigned player = 0; player < table->players; player++) {
        table_power_on(table, player, table_random(table, 0x10000));
    }
}

static void play_frame(struct table *table, struct console *console) {
    hardened_update();
    uint8_t pad = table_random(table, 256);
    if (hardened.status == HARDENED_PLAYING && console->given == console->ticks + table->delay) {
        console->pads[console->given++ % TABLE_HISTORY] = pad;
    }
    uint8_t pads[HARDENED_MAX_PLAYERS];
    if (!hardened_exchange(pad, console->state, pads)) {
        return;
    }
    for (unsigned player = 0; player < table->players; player++) {
        const struct console *giver = &table->consoles[player];
        if (giver->given <= console->ticks ||
            pads[player] != giver->pads[console->ticks % TABLE_HISTORY]) {
            fail_msg("wrong pad from player %u at tick %u", player, console->ticks);
        }
        console->state = console->state * 3 + pads[player];
    }
    console->ticks++;
}

static void disturb(struct table *table, struct wire *wire) {
    const struct hostility *odds = &table->hostility;
    if (happens(table, odds->burst)) {
        wire->lost = table_random(table, 41);
    }
    if (happens(table, odds->slip)) {
        wire->slipped = table_random(table, 33);
        wire->slip_bits = 1 + table_random(table, 7);
    }
    if (happens(table, odds->echo)) {
        wire->echoed = table_random(table, 41);
    }
    if (happens(table, odds->lag)) {
        wire->lag = table_random(table, 2) ? 0 : table_random(table, 101);
    }
}

// Delivers byte number `index` from one console to the one that is loaded.
static void carry(struct table *table, unsigned from, unsigned to, unsigned index) {
    const struct hostility *odds = &table->hostility;
    struct wire *wire = &table->wires[from][to];
    disturb(table, wire);

    const uint8_t *said = table->consoles[wire->echoed ? to : from].said;
    index -= wire->lag;
    uint8_t byte = said[index % TABLE_HISTORY];
    if (wire->slipped) {
        byte = (said[(index - 1) % TABLE_HISTORY] << 8 | byte) >> wire->slip_bits;
    }
    if (happens(table, odds->flip)) {
        byte ^= 1 << table_random(table, 8);
    }
    if (happens(table, odds->noise)) {
        byte = table_random(table, 256);
    }
    if (!wire->lost && !happens(table, odds->drop)) {
        hardened_receive(from, byte);
        if (happens(table, odds->repeat)) {
            hardened_receive(from, byte);
        }
    }
    wire->lost -= wire->lost > 0;
    wire->slipped -= wire->slipped > 0;
    wire->echoed -= wire->echoed > 0;
}

static void run_console(struct table *table, unsigned player) {
    struct console *console = &table->consoles[player];
    hardened = console->link;
    for (unsigned from = 0; from < table->players && !table->unplugged; from++) {
        for (unsigned i = 0; from != player && table->consoles[from].on && i < table->bytes_a_frame;
             i++) {
            carry(table, from, player, table->bytes - table->bytes_a_frame + i);
        }
    }
    if (!happens(table, table->hostility.hog)) {
        play_frame(table, console);
    }
    for (unsigned i = 0; i < table->bytes_a_frame; i++) {
        console->said[(table->bytes + i) % TABLE_HISTORY] = hardened_transmit();
    }
    console->link = hardened;
}

void table_run(struct table *table, unsigned frames) {
    for (; frames; frames--) {
        for (unsigned player = 0; player < table->players; player++) {
            if (table->consoles[player].on) {
                run_console(table, player);
            }
        }
        table->bytes += table->bytes_a_frame;
    }
}

unsigned table_least_ticks(const struct table *table) {
    unsigned least = table->consoles[0].ticks;
    for (unsigned player = 1; player < table->players; player++) {
        least = table->consoles[player].ticks < least ? table->consoles[player].ticks : least;
    }
    return least;
}

bool table_all_are(const struct table *table, enum hardened_status status) {
    for (unsigned player = 0; player < table->players; player++) {
        if (table->consoles[player].link.status != status) {
            return false;
        }
    }
    return true;
}
