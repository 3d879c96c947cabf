#ifndef LSK_SEARCH_PACK_H
#define LSK_SEARCH_PACK_H

#include "scenario/settings.h"

/* Fills a folder that can go to another machine: the settings as campaign.yaml, each file that they
 * name, and the symbols beside it. */
bool lsk_pack(const struct lsk_settings *settings, const char *folder, GError **error);

#endif
