// Two to four copies of the `hardened` library, a frame at a time, over a hostile channel. Every
// pad that a console is handed is asserted to be the one that its player gave for that tick.
#ifndef TESTS_NET_TABLE_H
#define TESTS_NET_TABLE_H

#include "net/hardened/hardened.h"

enum {
    TABLE_MAX_BYTES = 40, // a frame
    TABLE_HISTORY = 256,
};

// Odds are per thousand bytes, drawn apart for each sender and receiver.
struct hostility {
    unsigned drop;
    unsigned burst; // loses up to 40 bytes
    unsigned flip;
    unsigned noise;  // replaces the byte
    unsigned repeat; // as after a lost interrupt
    unsigned slip;   // starts a time of being some bits out of step
    unsigned lag;    // changes how many bytes late the data is, up to 100
    unsigned echo;   // starts a time of hearing one's own bytes
    unsigned hog;    // per thousand frames, a console misses one
};

struct wire {
    unsigned lost;
    unsigned slipped;
    unsigned slip_bits;
    unsigned echoed;
    unsigned lag;
};

struct console {
    struct hardened link;
    bool on;
    unsigned ticks;
    unsigned given; // pads taken by the library
    uint8_t pads[TABLE_HISTORY];
    uint8_t state; // stands for the game: a digest of every pad so far
    uint8_t said[TABLE_HISTORY];
};

struct table {
    unsigned players;
    unsigned delay;
    unsigned bytes_a_frame;
    struct hostility hostility;
    bool unplugged;
    uint64_t random;
    unsigned bytes;
    struct console consoles[HARDENED_MAX_PLAYERS];
    struct wire wires[HARDENED_MAX_PLAYERS][HARDENED_MAX_PLAYERS];
};

unsigned table_random(struct table *table, unsigned below);

// Switches a console on, or resets it. Only player 0 is told the table's size and delay.
void table_power_on(struct table *table, unsigned player, uint16_t nonce);
void table_power_all(struct table *table);

void table_run(struct table *table, unsigned frames);
unsigned table_least_ticks(const struct table *table);
bool table_all_are(const struct table *table, enum hardened_status status);

#endif
