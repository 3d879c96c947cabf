/* The run with no fault placed, from which a sweep learns where the transfers are. */
#ifndef LSK_SEARCH_SURVEY_H
#define LSK_SEARCH_SURVEY_H

#include "search/result.h"
#include "search/workers.h"

struct lsk_survey {
    struct lsk_result result;
    GArray *starts;     /* of lsk_time, for each transfer from the first */
    uint64_t held_back; /* how many of them come before `faults-after` holds */
    bool is_idle;       /* its only check was of state that stays constant */
    bool plays_on;      /* the game still passes when it is run for `extra` longer */
};

/* The caller frees `starts`, even on failure. */
bool lsk_survey_take(struct lsk_survey *survey, const struct lsk_scenario *scenario, lsk_time extra,
                     const struct lsk_crew *crew, GError **error);

#endif
