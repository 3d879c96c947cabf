#include "hosts/cli/campaign.h"

static const struct lsk_key_group LIMIT_KEYS = {
    "The search",
    (const struct lsk_key_spec[]){
        {"only", "latency,loss", "of latency, jitter, loss, hog and unplug (all)",
         LSK_KEY_FLAG_ONLY, NULL, NULL},
        {"seeds", "N", "runs at each strength, from --seed up (5)", LSK_KEY_NO_REPLAY, NULL, NULL},
        LSK_JOBS_KEY,
        {0},
    },
};

static enum lsk_exit perform(const struct lsk_invocation *invocation, GError **error) {
    /* A file's are meant for a soak, and here there would be that many at each of 80 strengths. */
    const struct lsk_setting *seeds = lsk_settings_get(invocation->settings, "seeds");
    if (seeds != NULL && seeds->from_file) {
        lsk_settings_remove(invocation->settings, "seeds");
    }
    lsk_settings_remove(invocation->settings, "budget");
    return lsk_cli_search(invocation, "limits", lsk_limits, error);
}

const struct lsk_command LSK_LIMITS_COMMAND = {
    .name = "limits",
    .summary = "how much of each fault the game survives",
    .example = "linksoak limits game.yaml --time 20s --seeds 10",
    .keys = (const struct lsk_key_group *const[]){&LIMIT_KEYS, &LSK_CONSOLE_KEYS, &LSK_RUN_KEYS,
                                                  &LSK_FAULT_KEYS, &LSK_INPUT_KEYS, &LSK_CHECK_KEYS,
                                                  &LSK_RESULT_KEYS, &LSK_RESUME_KEYS, NULL},
    .perform = perform,
};
