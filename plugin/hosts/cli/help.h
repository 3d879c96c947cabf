/* What --help prints. The caller frees each text. */
#ifndef LSK_HOSTS_CLI_HELP_H
#define LSK_HOSTS_CLI_HELP_H

#include "hosts/cli/cli.h"

char *lsk_help_overview(void);
char *lsk_help_for(const struct lsk_command *command);

/* The group's keys, less those that only a file may have. */
GPtrArray *lsk_help_flags(const struct lsk_key_group *group);

#endif
