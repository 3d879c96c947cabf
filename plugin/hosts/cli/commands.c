#include "hosts/cli/cli.h"

const struct lsk_command *const LSK_COMMANDS[] = {
    &LSK_DISCOVER_COMMAND,
    &LSK_RUN_COMMAND,
    &LSK_SOAK_COMMAND,
    &LSK_SWEEP_COMMAND,
    &LSK_LIMITS_COMMAND,
    &LSK_SHRINK_COMMAND,
    &LSK_TEST_COMMAND,
    &LSK_MERGE_COMMAND,
    &LSK_PLAY_COMMAND,
    &LSK_MGBA_COMMAND,
    NULL,
};

const char *lsk_command_operands(const struct lsk_command *command) {
    return command->operands != NULL ? command->operands : "TARGET";
}

bool lsk_command_borrows(const struct lsk_command *command, const struct lsk_key_group *group) {
    const struct lsk_key_group *const *each = LSK_RUN_COMMAND.keys;
    while (*each != NULL && *each != group) {
        each++;
    }
    return *each != NULL && command != &LSK_RUN_COMMAND;
}
