/* Buffers that fill whether or not the game steps, such as a sound mixer's. They are never state,
 * and would take most of a study's memory. */
#ifndef LSK_DISCOVER_STREAMS_H
#define LSK_DISCOVER_STREAMS_H

#include "discover/recording.h"

/* An array of uint32_t: their cells, as a recording with stalls shows them. */
GArray *lsk_find_streams(const struct lsk_recording *stalled);

#endif
