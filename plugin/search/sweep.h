#ifndef LSK_SEARCH_SWEEP_H
#define LSK_SEARCH_SWEEP_H

#include "search/search.h"

/* What lsk_sweep does for `--fault boot-skew`. */
struct lsk_campaign *lsk_sweep_boot_skew(const struct lsk_scenario *scenario,
                                         const struct lsk_search_options *options, GError **error);

#endif
