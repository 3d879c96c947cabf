/* A recording seen through one counter: when each console had each value that all of them had. */
#ifndef LSK_DISCOVER_MEETINGS_H
#define LSK_DISCOVER_MEETINGS_H

#include "discover/counters.h"

struct lsk_meeting {
    uint32_t value;
    lsk_time times[LSK_MAX_PLAYERS];
};

struct lsk_meetings {
    const struct lsk_recording *recording;
    GArray *list;           /* of struct lsk_meeting, in time order */
    uint32_t ticks;         /* of the console that had fewest, met or not */
    uint32_t restarts;      /* times that it fell, other than by wrapping */
    uint32_t highest;       /* of its values */
    lsk_time interval;      /* the median, from one meeting to the next */
    lsk_time longest_pause; /* between two of any console's ticks */
    lsk_time final_pause;   /* from the last meeting to the end */
    lsk_time widest_gap;    /* between two consoles at one meeting */
};

void lsk_meetings_init(struct lsk_meetings *meetings, const struct lsk_recording *recording,
                       struct lsk_span counter);
void lsk_meetings_clear(struct lsk_meetings *meetings);

static inline lsk_time lsk_time_apart(lsk_time first, lsk_time second) {
    return lsk_later(first, second) - lsk_earlier(first, second);
}

static inline const struct lsk_meeting *lsk_meeting_at(const struct lsk_meetings *meetings,
                                                       uint32_t index) {
    return &g_array_index(meetings->list, struct lsk_meeting, index);
}

#endif
