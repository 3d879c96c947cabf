// Properties of whole `hardened` sessions. table.c checks every pad of every tick.
#include "table.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    GB_BYTES = 6,
    GBA_BYTES = 20,
    SECOND = 60,
};

static struct table playing(unsigned players, unsigned delay, unsigned bytes_a_frame) {
    struct table table = {.players = players, .delay = delay, .bytes_a_frame = bytes_a_frame};
    table_power_all(&table);
    table_run(&table, SECOND);
    assert_true(table_all_are(&table, HARDENED_PLAYING));
    return table;
}

static unsigned ticks_in(struct table *table, unsigned frames) {
    unsigned before = table_least_ticks(table);
    table_run(table, frames);
    return table_least_ticks(table) - before;
}

static void a_clean_cable_runs_a_tick_every_frame(void **state) {
    (void)state;
    struct table gb = playing(2, 4, GB_BYTES);
    assert_int_equal(ticks_in(&gb, 1000), 1000);
    for (unsigned players = 2; players <= HARDENED_MAX_PLAYERS; players++) {
        struct table gba = playing(players, 2, GBA_BYTES);
        assert_int_equal(ticks_in(&gba, 1000), 1000);
        assert_int_equal(gba.consoles[players - 1].link.seed, gba.consoles[0].link.seed);
    }
}

// Each seed picks a table, and which faults are on and how hard.
static struct table hostile_table(unsigned seed, unsigned worst) {
    struct table table = {.random = seed * 0x9E3779B97F4A7C15U};
    table.players = 2 + table_random(&table, 3);
    table.delay = table_random(&table, HARDENED_MAX_DELAY + 1);
    table.bytes_a_frame = GB_BYTES + table_random(&table, TABLE_MAX_BYTES - GB_BYTES);
    struct hostility *odds = &table.hostility;
    unsigned *single[] = {&odds->drop, &odds->flip, &odds->noise, &odds->repeat, &odds->hog};
    unsigned *lasting[] = {&odds->burst, &odds->slip, &odds->lag, &odds->echo};
    for (size_t i = 0; i < sizeof(single) / sizeof(*single); i++) {
        *single[i] = table_random(&table, 2) * table_random(&table, worst);
    }
    for (size_t i = 0; i < sizeof(lasting) / sizeof(*lasting); i++) {
        *lasting[i] = table_random(&table, 2) * table_random(&table, worst / 5);
    }
    return table;
}

static void power_on_at_odd_times(struct table *table) {
    unsigned first = table_random(table, table->players);
    for (unsigned i = 0; i < table->players; i++) {
        table_power_on(table, (first + i) % table->players, table_random(table, 4));
        table_run(table, table_random(table, 40));
    }
}

static void it_plays_through_a_hostile_channel(void **state) {
    (void)state;
    unsigned ticks = 0;
    for (unsigned seed = 0; ticks < 2000000; seed++) {
        struct table table = hostile_table(seed, 20);
        power_on_at_odd_times(&table);
        ticks += ticks_in(&table, 5000);
        assert_true(table_all_are(&table, HARDENED_PLAYING));
    }
}

static void it_may_give_up_but_never_diverges(void **state) {
    (void)state;
    unsigned survivors = 0;
    unsigned lost = 0;
    for (unsigned seed = 0; seed < 300; seed++) {
        struct table table = hostile_table(seed, 200);
        power_on_at_odd_times(&table);
        table_run(&table, 1000);
        for (unsigned player = 0; player < table.players; player++) {
            assert_int_not_equal(table.consoles[player].link.status, HARDENED_DESYNCED);
        }
        // Once the faults stop, the game goes on or everybody has been told that it will not.
        table.hostility = (struct hostility){0};
        table_run(&table, HARDENED_CONNECT_FRAMES + HARDENED_STALL_FRAMES);
        if (table_all_are(&table, HARDENED_PLAYING)) {
            assert_true(ticks_in(&table, SECOND) > 0);
            survivors++;
            continue;
        }
        for (unsigned player = 0; player < table.players; player++) {
            assert_in_range(table.consoles[player].link.status, HARDENED_TIMED_OUT, HARDENED_LOST);
        }
        lost++;
    }
    assert_true(survivors > 30 && lost > 30);
}

static void it_survives_an_unplug_shorter_than_its_timeout(void **state) {
    (void)state;
    struct table table = playing(4, 2, GBA_BYTES);
    table.unplugged = true;
    assert_in_range(ticks_in(&table, HARDENED_STALL_FRAMES - 10), 0, 3);
    table.unplugged = false;
    assert_in_range(ticks_in(&table, 100), 90, 100);
}

static void a_dead_link_is_reported(void **state) {
    (void)state;
    struct table table = playing(3, 2, GBA_BYTES);
    table.unplugged = true;
    table_run(&table, HARDENED_STALL_FRAMES + 5);
    assert_true(table_all_are(&table, HARDENED_LOST));
}

static void a_lone_console_times_out(void **state) {
    (void)state;
    // It hears its own bytes, as a Game Boy master does from a slave that is not reloading.
    struct table table = {.players = 2, .bytes_a_frame = GB_BYTES, .hostility.echo = 1000};
    table_power_on(&table, 0, 7);
    table.consoles[1].on = true;
    table.consoles[1].link.status = HARDENED_LOST;
    table_run(&table, HARDENED_CONNECT_FRAMES);
    assert_int_equal(table.consoles[0].link.status, HARDENED_CONNECTING);
    table_run(&table, 1);
    assert_int_equal(table.consoles[0].link.status, HARDENED_TIMED_OUT);
}

static void a_peer_that_resets_cannot_rejoin_the_game(void **state) {
    (void)state;
    struct table table = playing(2, 4, GB_BYTES);
    // The same nonce again is the hardest case.
    hardened_open(2, 4, table.consoles[1].link.nonce);
    hardened_seat(1);
    table.consoles[1].link = hardened;
    table_run(&table, HARDENED_STALL_FRAMES + 10);
    assert_int_equal(table.consoles[0].link.status, HARDENED_LOST);
    assert_int_equal(table.consoles[1].link.status, HARDENED_CONNECTING);
}

static void a_peer_may_reset_during_the_handshake(void **state) {
    (void)state;
    struct table table = {.players = 3, .delay = 2, .bytes_a_frame = GBA_BYTES};
    table_power_on(&table, 0, 1);
    table_power_on(&table, 1, 2);
    table_run(&table, SECOND);
    table_power_on(&table, 1, 3);
    table_power_on(&table, 2, 4);
    assert_true(ticks_in(&table, 2 * SECOND) > SECOND);
}

static void everybody_learns_of_a_state_that_differs(void **state) {
    (void)state;
    for (unsigned players = 2; players <= HARDENED_MAX_PLAYERS; players++) {
        struct table table = playing(players, 4, GB_BYTES);
        table.consoles[1].state ^= 0x10;
        table_run(&table, 30);
        assert_true(table_all_are(&table, HARDENED_DESYNCED));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_cable_runs_a_tick_every_frame),
        cmocka_unit_test(it_plays_through_a_hostile_channel),
        cmocka_unit_test(it_may_give_up_but_never_diverges),
        cmocka_unit_test(it_survives_an_unplug_shorter_than_its_timeout),
        cmocka_unit_test(a_dead_link_is_reported),
        cmocka_unit_test(a_lone_console_times_out),
        cmocka_unit_test(a_peer_that_resets_cannot_rejoin_the_game),
        cmocka_unit_test(a_peer_may_reset_during_the_handshake),
        cmocka_unit_test(everybody_learns_of_a_state_that_differs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
