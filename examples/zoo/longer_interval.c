// Wraps link_open(): the cure for greedy_mixer.c that leaves the mixer alone.
#include "gba/link_queue.h"

#include "wrap.h"

WRAP(void, link_open, void);

void wrap_link_open(void) {
    link_interval = 3 * LINK_DEFAULT_INTERVAL;
    real_link_open();
}
