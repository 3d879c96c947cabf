/* The recordings from which a proposal is made, all with one style of play. */
#ifndef LSK_DISCOVER_STUDY_H
#define LSK_DISCOVER_STUDY_H

#include "discover/recording.h"
#include "scenario/scenario.h"

struct lsk_study {
    const struct lsk_scenario *scenario; /* borrowed: it has no faults and no checks */
    const struct lsk_layout *layout;
    lsk_time play_from;    /* from power-on: the menus are behind */
    GArray *streams;       /* the cells that they leave out */
    GPtrArray *recordings; /* of struct lsk_recording */
};

/* The settings in which its clean runs differ, then NULL. */
extern const char *const LSK_STUDY_KEYS[];

void lsk_study_init(struct lsk_study *study, const struct lsk_scenario *scenario,
                    const struct lsk_layout *layout, lsk_time play_from);
void lsk_study_clear(struct lsk_study *study);

/* Adds a clean run, of a length. */
bool lsk_study_add_seed(struct lsk_study *study, uint64_t seed, lsk_time length, GError **error);
/* Adds the first clean run. */
bool lsk_study_begin(struct lsk_study *study, GError **error);
/* Adds the rest: clean runs in pairs that differ only in their input, and one for each treatment.
 */
bool lsk_study_complete(struct lsk_study *study, GError **error);

/* Each stands in for what the settings had. */
void lsk_set_number(struct lsk_settings *settings, const char *name, uint64_t number);
void lsk_set_time(struct lsk_settings *settings, const char *name, lsk_time time);

#endif
