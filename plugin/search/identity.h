#ifndef LSK_SEARCH_IDENTITY_H
#define LSK_SEARCH_IDENTITY_H

#include "scenario/scenario.h"

/* A hash of all that decides what each run of a campaign does. Files count by their contents, so it
 * is the same on another machine; how many runs there are, and on what, does not count. */
uint64_t lsk_campaign_identity(const struct lsk_scenario *scenario);

#endif
