#include "hosts/cli/campaign.h"

/* It comes first, so that here `--fault` names what to place, and a file's faults stay. */
static const struct lsk_key_group SWEEP_KEYS = {
    "The sweep",
    (const struct lsk_key_spec[]){
        {"place", "KIND", "or --fault: drop (the default), 'unplug for=1s', boot-skew...",
         LSK_KEY_FLAG_ONLY | LSK_KEY_REPEATS, "fault", NULL},
        {"horizon", "5s", "how long to watch after each fault, or 'end' (2s)", LSK_KEY_FLAG_ONLY,
         NULL, NULL},
        {"transfers", "100..200", "only these (all)", LSK_KEY_FLAG_ONLY, NULL, NULL},
        {"every", "N", "only every Nth of them", LSK_KEY_FLAG_ONLY, NULL, NULL},
        {"skew-step", "50us", "between boot skews (128 steps across a frame, or --boot-skew)",
         LSK_KEY_FLAG_ONLY, NULL, NULL},
        {"budget", "10m", "wall-clock time for the cases", LSK_KEY_NO_REPLAY, NULL, NULL},
        {"allow-abort", NULL, "giving up cleanly is no failure", LSK_KEY_NO_REPLAY, NULL, NULL},
        {"fail-fast", NULL, "stop at the first failure", LSK_KEY_NO_REPLAY, NULL, NULL},
        LSK_JOBS_KEY,
        {0},
    },
};

static enum lsk_exit perform(const struct lsk_invocation *invocation, GError **error) {
    return lsk_cli_search(invocation, "sweep", lsk_sweep, error);
}

const struct lsk_command LSK_SWEEP_COMMAND = {
    .name = "sweep",
    .summary = "one fault at every transfer",
    .example = "linksoak sweep game.yaml --time 10s --fault drop",
    .keys = (const struct lsk_key_group *const[]){&SWEEP_KEYS, &LSK_CONSOLE_KEYS, &LSK_RUN_KEYS,
                                                  &LSK_FAULT_KEYS, &LSK_INPUT_KEYS, &LSK_CHECK_KEYS,
                                                  &LSK_RESULT_KEYS, &LSK_RESUME_KEYS,
                                                  &LSK_SHARD_KEYS, NULL},
    .perform = perform,
};
