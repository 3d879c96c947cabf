#include "hosts/cli/campaign.h"

static enum lsk_exit perform(const struct lsk_invocation *invocation, GError **error) {
    lsk_settings_set(invocation->settings, "seeds", "1");
    lsk_settings_remove(invocation->settings, "budget");
    const enum lsk_exit status = lsk_cli_search(invocation, "soak", lsk_soak, error);
    if (status == LSK_EXIT_PASS || status == LSK_EXIT_INCONCLUSIVE) {
        lsk_cli_warn("that run does not fail, so there is nothing to shrink. Give the --seed and "
                     "the faults of one that does, or look for one with soak");
    }
    return status;
}

const struct lsk_command LSK_SHRINK_COMMAND = {
    .name = "shrink",
    .summary = "cut a failing run down to the faults that it needs",
    .example = "linksoak shrink game.yaml --drop 5% --seed 17",
    .keys = (const struct lsk_key_group *const[]){&LSK_CONSOLE_KEYS, &LSK_RUN_KEYS, &LSK_FAULT_KEYS,
                                                  &LSK_INPUT_KEYS, &LSK_CHECK_KEYS,
                                                  &LSK_WORKER_KEYS, &LSK_RESULT_KEYS, NULL},
    .perform = perform,
};
