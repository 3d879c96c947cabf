/* Seeded button mashing on all eight keys, the same on the host and in a ROM. */
#ifndef TEST_MASHER_H
#define TEST_MASHER_H

#include "game/rules.h"

struct masher {
    uint16_t random; /* The seed; not zero. */
    uint8_t pad;
    uint8_t ticks_left;
};

static inline uint8_t mash(struct masher *masher) {
    if (masher->ticks_left) {
        masher->ticks_left--;
    } else {
        masher->pad = roll(&masher->random);
        masher->pad &= roll(&masher->random) | PAD_LEFT | PAD_RIGHT;
        masher->ticks_left = roll(&masher->random) & 7;
    }
    return masher->pad;
}

#endif
