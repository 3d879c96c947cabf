/* The counters in a recording, any of which may be the game's tick. */
#ifndef LSK_DISCOVER_COUNTERS_H
#define LSK_DISCOVER_COUNTERS_H

#include "discover/recording.h"

/* Cells in a row. As a counter, little-endian. */
struct lsk_span {
    uint32_t cell;
    uint32_t size;
};

/* An array of struct lsk_span: what mostly goes up in equal steps, on every console. */
GArray *lsk_find_counters(const struct lsk_recording *recording);
/* When the first counter starts that does so after `time`, on the first console, and then runs to
 * the end. LSK_NEVER if there is none. */
lsk_time lsk_find_late_start(const struct lsk_recording *recording, lsk_time time);
/* Whether the cell, or the one below it, counts so on the first console. */
bool lsk_is_in_counter(const struct lsk_recording *recording, uint32_t cell);

#endif
