/* Flags are the keys of a command's groups, so one table serves flags, files and help. */
#include "hosts/cli/cli.h"

#include "scenario/file.h"

#include <stdio.h>
#include <string.h>

enum {
    HELP_COLUMN = 26,
};

static const struct lsk_key_spec *find_flag(const struct lsk_command *command, const char *name) {
    const struct lsk_key_spec *key = lsk_key_find(command->keys, name);
    return key != NULL && (key->flags & LSK_KEY_FILE_ONLY) == 0 ? key : NULL;
}

/* Reads the flag at `*next`, with its value, and moves past them. */
static bool parse_flag(const struct lsk_command *command, char ***next, struct lsk_settings *flags,
                       GError **error) {
    const char *argument = *(*next)++;
    g_autofree char *flag = g_strndup(argument, strcspn(argument, "="));
    const char *name = flag + strspn(flag, "-");
    const char *value = argument[strlen(flag)] == '=' ? argument + strlen(flag) + 1 : NULL;
    const struct lsk_key_spec *key = find_flag(command, name);
    const bool negated = key == NULL && g_str_has_prefix(name, "no-");
    key = negated ? find_flag(command, name + strlen("no-")) : key;

    if (key == NULL || (negated && key->argument != NULL)) {
        g_autofree char *suggestion = lsk_key_suggest(command->keys, name);
        return lsk_fail(error, "%s is not a flag of %s.%s See 'linksoak %s --help'", flag,
                        command->name, suggestion, command->name);
    }
    if (key->argument == NULL && value != NULL) {
        return lsk_fail(error, "%s takes no value. To turn it off, write --no-%s", flag, key->name);
    }
    if (key->argument == NULL) {
        value = negated ? "false" : "true";
    } else if (value == NULL && **next != NULL && !g_str_has_prefix(**next, "--")) {
        value = *(*next)++;
    }
    if (value == NULL || value[0] == '\0') {
        return lsk_fail(error, "%s needs a value: %s %s", flag, flag, key->argument);
    }
    lsk_settings_add(flags, &(struct lsk_setting){key, (char *)value, flag, false});
    return true;
}

static bool read_target(const GPtrArray *operands, struct lsk_settings *settings, GError **error) {
    for (guint index = 0; index < operands->len; index++) {
        const char *path = g_ptr_array_index(operands, index);
        if (!lsk_is_scenario_path(path)) {
            lsk_settings_set(settings, "rom", path);
        } else if (index > 0) {
            return lsk_fail(error, "%s: give one scenario file, before any ROM", path);
        } else if (!lsk_settings_read_file(settings, path, error)) {
            return false;
        }
    }
    return true;
}

bool lsk_cli_parse(const struct lsk_command *command, int count, char **arguments,
                   struct lsk_invocation *invocation, GError **error) {
    g_autoptr(lsk_settings) flags = lsk_settings_new();
    bool flags_ended = false;
    for (char **next = arguments + 1; next < arguments + count && *next != NULL;) {
        if (flags_ended || (*next)[0] != '-') {
            g_ptr_array_add(invocation->operands, *next++);
        } else if (strcmp(*next, "--") == 0) {
            flags_ended = true;
            next++;
        } else if (!parse_flag(command, &next, flags, error)) {
            return false;
        }
    }
    if (command->operands == NULL &&
        !read_target(invocation->operands, invocation->settings, error)) {
        return false;
    }
    for (guint index = 0; index < flags->entries->len; index++) {
        lsk_settings_add(invocation->settings, g_ptr_array_index(flags->entries, index));
    }
    return true;
}

void lsk_cli_print_help(const struct lsk_command *command) {
    printf("linksoak %s %s [FLAGS]: %s\n", command->name,
           command->operands != NULL ? command->operands : "TARGET", command->summary);
    if (command->operands == NULL) {
        puts(
            "TARGET is a scenario file, one ROM for all consoles, or one ROM each. Flags override\n"
            "the file. Defaults are in brackets; a flag marked + may be repeated.");
    }
    for (const struct lsk_key_group *const *group = command->keys; *group != NULL; group++) {
        printf("\n%s\n", (*group)->title);
        for (const struct lsk_key_spec *key = (*group)->keys; key->name != NULL; key++) {
            if ((key->flags & LSK_KEY_FILE_ONLY) == 0) {
                g_autofree char *flag = g_strdup_printf(
                    "--%s %s%s", key->name, key->argument != NULL ? key->argument : "",
                    (key->flags & LSK_KEY_REPEATS) != 0 ? " +" : "");
                printf("  %-*s %s\n", HELP_COLUMN, flag, key->help);
            }
        }
    }
    printf("\nExample\n  %s\n", command->example);
}
