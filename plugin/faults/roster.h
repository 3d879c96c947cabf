/* Rules that are looked at for each transfer or frame, but only once their time has come. */
#ifndef LSK_FAULTS_ROSTER_H
#define LSK_FAULTS_ROSTER_H

#include "faults/rule.h"

struct lsk_armed_rule {
    struct lsk_rule rule;
    uint32_t index;
    uint64_t stream;
    uint64_t fired;
    uint64_t burst_end[LSK_MAX_PLAYERS]; /* the first transfer after the burst */
    uint64_t next_frame;                 /* episodes are planned up to here */
};

/* It borrows its rules. */
struct lsk_roster {
    GPtrArray *active;  /* in no order; their user removes those that are over */
    GSequence *dormant; /* by `from` */
    lsk_time next_from;
};

struct lsk_roster lsk_roster_new(void);
void lsk_roster_clear(struct lsk_roster *roster);
void lsk_roster_add(struct lsk_roster *roster, struct lsk_armed_rule *armed);
/* Makes active those that start by `time`. */
void lsk_roster_call_up(struct lsk_roster *roster, lsk_time time);

/* The first of a sequence, or NULL. */
static inline void *lsk_sequence_first(GSequence *sequence) {
    return g_sequence_is_empty(sequence) ? NULL
                                         : g_sequence_get(g_sequence_get_begin_iter(sequence));
}

static inline void lsk_sequence_remove_first(GSequence *sequence) {
    g_sequence_remove(g_sequence_get_begin_iter(sequence));
}

#endif
