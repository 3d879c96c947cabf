/* How long something has lately taken, to tell when it is overdue. */
#ifndef LSK_CHECKS_PACE_H
#define LSK_CHECKS_PACE_H

#include "base/platform.h"

struct lsk_pace {
    lsk_time usual; /* the longest of late; a long one fades within a few dozen */
};

static inline void lsk_pace_note(struct lsk_pace *pace, lsk_time taken) {
    pace->usual =
        lsk_earlier(lsk_later(taken, pace->usual - pace->usual / 8), LSK_CLOCKS_PER_SECOND);
}

/* What takes this long is overdue. */
static inline lsk_time lsk_pace_limit(const struct lsk_pace *pace) {
    return lsk_earlier(pace->usual * 3 / 2 + LSK_CLOCKS_PER_FRAME, LSK_CLOCKS_PER_SECOND);
}

#endif
