/* Risky uses of the serial port. They inform, and fail a run only if the scenario says so. */
#ifndef LSK_CHECKS_HAZARDS_H
#define LSK_CHECKS_HAZARDS_H

#include "base/hazard.h"
#include "rig/rig.h"

struct lsk_hazard {
    enum lsk_hazard_kind kind;
    uint32_t player;
    lsk_time time;
    struct lsk_address code;
};

/* Plain data, so that it can be copied and totalled. */
struct lsk_hazard_summary {
    uint64_t counts[LSK_HAZARD_KIND_COUNT][LSK_MAX_PLAYERS];
    struct lsk_hazard latest[LSK_HAZARD_KIND_COUNT][LSK_MAX_PLAYERS];
    /* The least time from a slave's re-arming to the next clock edge, or LSK_NEVER. */
    lsk_time margins[LSK_MAX_PLAYERS];
};

struct lsk_hazards;

/* `found` is called in the middle of emulation, and not always in time order. */
struct lsk_hazards *lsk_hazards_new(struct lsk_rig *rig, enum lsk_platform platform,
                                    struct lsk_hazard_summary *summary,
                                    void (*found)(void *context, const struct lsk_hazard *hazard),
                                    void *context);
void lsk_hazards_free(struct lsk_hazards *hazards);

#endif
