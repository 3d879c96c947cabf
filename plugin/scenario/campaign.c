/* The keys of a campaign, which search/ reads. */
#include "scenario/settings.h"

const struct lsk_key_group LSK_CAMPAIGN_KEYS = {
    "The campaign",
    (const struct lsk_key_spec[]){
        {"seeds", "N", "how many runs, from --seed up (100)", LSK_KEY_NO_REPLAY, NULL, NULL},
        {"budget", "10m", "wall-clock time for the runs; with no --seeds, until it is up",
         LSK_KEY_NO_REPLAY, NULL, NULL},
        {"swarm", NULL, "each seed picks among the faults, and how hard and when",
         LSK_KEY_NO_REPLAY, NULL, NULL},
        {"survive", "KINDS", "a swarm of these too: 'latency,drop', 'physical' or 'all'",
         LSK_KEY_NO_REPLAY | LSK_KEY_REPEATS, NULL, NULL},
        {"shortest", "8s", "in a swarm, runs last from this up to --time", LSK_KEY_NO_REPLAY, NULL,
         NULL},
        {"allow-abort", NULL, "giving up cleanly is no failure", LSK_KEY_NO_REPLAY, NULL, NULL},
        {"fail-fast", NULL, "stop at the first failure", LSK_KEY_NO_REPLAY, NULL, NULL},
        {"jobs", "N", "worker processes (one for each core)", LSK_KEY_NO_REPLAY, NULL, NULL},
        {0},
    },
};
