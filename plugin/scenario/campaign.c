#include "scenario/settings.h"

const struct lsk_key_group LSK_CAMPAIGN_KEYS = {
    "The campaign",
    (const struct lsk_key_spec[]){
        {"seeds", "N", "how many runs, from --seed up (100)", LSK_KEY_NO_REPLAY, NULL, NULL},
        {"jobs", "N", "worker processes (one for each core)", LSK_KEY_NO_REPLAY, NULL, NULL},
        {0},
    },
};
