/* One run, kept for study: its traffic and a diary of each console. */
#ifndef LSK_DISCOVER_RECORDING_H
#define LSK_DISCOVER_RECORDING_H

#include "discover/diary.h"
#include "discover/traffic.h"
#include "scenario/settings.h"

/* What the cable did in a run. */
enum lsk_treatment {
    LSK_TREATMENT_CLEAN,
    LSK_TREATMENT_SLOWED,  /* every transfer was a little late */
    LSK_TREATMENT_STALLED, /* a few were very late */
    LSK_TREATMENT_DROPPED,
    LSK_TREATMENT_CORRUPTED,
    LSK_TREATMENT_COUNT,
};

struct lsk_period {
    lsk_time start;
    lsk_time end;
};

struct lsk_recording {
    struct lsk_settings *settings; /* that repeat it */
    enum lsk_treatment treatment;
    /* An earlier clean run that differs from this one only in its input or its treatment. */
    const struct lsk_recording *twin;
    /* When the two have other keys, on all consoles. It ends at LSK_NEVER if they never agree
     * again, and is empty if they always do. */
    struct lsk_period other_keys;

    const struct lsk_layout *layout;
    uint32_t players;
    struct lsk_diary *diaries[LSK_MAX_PLAYERS];
    struct lsk_traffic traffic;
    GArray *stalls; /* of struct lsk_period: the transfers that were very late */
    lsk_time linked_at;
    lsk_time keys_from; /* when seeded play begins, on the first console */
    lsk_time end;
};

/* Runs the settings to their end, or until the diaries are full. It borrows the layout, and leaves
 * out the cells in `streams`. */
struct lsk_recording *lsk_recording_new(const struct lsk_settings *settings,
                                        const struct lsk_layout *layout, const GArray *streams,
                                        GError **error);
void lsk_recording_forget(struct lsk_recording *recording, const GArray *streams);
void lsk_recording_free(struct lsk_recording *recording);

#endif
