/* The consoles, and the one clock that they share.
 *
 * Time counts clocks of 2^24 Hz: one GBA cycle, a quarter of a Game Boy cycle. A video frame is
 * the same number of clocks on both. */
#ifndef LSK_BASE_PLATFORM_H
#define LSK_BASE_PLATFORM_H

#include <stdint.h>

enum lsk_platform {
    LSK_PLATFORM_GBA,
    LSK_PLATFORM_GB,
};

enum {
    LSK_MAX_PLAYERS = 4,
    LSK_CLOCKS_PER_SECOND = 1 << 24,
    LSK_CLOCKS_PER_FRAME = 280896,
    LSK_MICROSECONDS_PER_FRAME = (uint64_t)LSK_CLOCKS_PER_FRAME * 1000000 / LSK_CLOCKS_PER_SECOND,
    LSK_CLOCKS_PER_GB_CYCLE = 4,
};

typedef uint64_t lsk_time;

/* Later than any run ends, and small enough that sums of a few times do not overflow. */
#define LSK_NEVER ((lsk_time)1 << 61)

static inline lsk_time lsk_earlier(lsk_time first, lsk_time second) {
    return first < second ? first : second;
}

static inline lsk_time lsk_later(lsk_time first, lsk_time second) {
    return first > second ? first : second;
}

/* A place in a console's memory. On the Game Boy, `bank` picks among the ROM, work RAM or
 * cartridge RAM banks that share an address. */
struct lsk_address {
    uint32_t offset;
    int32_t bank;
};

enum {
    LSK_BANK_MAPPED = -1, /* whichever bank the game has switched in; always so on the GBA */
};

#endif
