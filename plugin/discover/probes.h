/* What one cell did at the meetings of one recording. */
#ifndef LSK_DISCOVER_PROBES_H
#define LSK_DISCOVER_PROBES_H

#include "discover/meetings.h"

/* No such meeting. */
#define LSK_NO_MEETING UINT32_MAX

/* The first meeting that begins `streak` in a row at which the consoles disagree on it. */
uint32_t lsk_probe_parting(const struct lsk_meetings *meetings, uint32_t cell, uint32_t streak);

/* At how many meetings they disagree on it. */
uint32_t lsk_probe_disagreements(const struct lsk_meetings *meetings, uint32_t cell);
bool lsk_probe_is_equal_until(const struct lsk_meetings *meetings, uint32_t cell, lsk_time time);
/* Whether it changed on the first console within a tick or so of that meeting. */
bool lsk_probe_changes_near(const struct lsk_meetings *meetings, uint32_t cell, uint32_t meeting);

/* Changes from one meeting to the next, and when the stores came. */
struct lsk_activity {
    uint64_t changes;
    uint64_t leading;      /* those that were nearer to the meeting after than to the one before */
    uint64_t locked;       /* those of them that came as many cycles before it on two consoles */
    uint64_t locked_after; /* the others that came as many cycles after the one before */
    lsk_time offset;       /* the sum of the times from the store to the nearer meeting */
};

void lsk_activity_add(struct lsk_activity *sum, struct lsk_activity more);

/* Before the meeting `end`. */
struct lsk_activity lsk_probe_activity(const struct lsk_meetings *meetings, uint32_t cell,
                                       uint32_t end);

/* From the first time to the last at which it is not what it was at that tick of the other
 * recording. Both are zero if there is none. */
struct lsk_period lsk_probe_variation(const struct lsk_meetings *meetings,
                                      const struct lsk_meetings *other, uint32_t cell);

/* An array of struct lsk_period: when this console's tick stood waiting for a stalled transfer,
 * well clear of the steps before and after. */
GArray *lsk_probe_waits(const struct lsk_meetings *meetings, uint32_t player);
/* True if it changed in one of those periods. */
bool lsk_probe_is_restless(struct lsk_trail trail, const GArray *waits);

#endif
