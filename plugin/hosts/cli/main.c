#include "hosts/cli/cli.h"

#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

static const struct lsk_command *const COMMANDS[] = {
#define LSK_COMMAND(name) &LSK_##name##_COMMAND,
#include "commands.inc"
};

static void print_overview(FILE *stream) {
    fputs("linksoak joins emulated Game Boys or GBAs with a faulty link cable, and checks that\n"
          "lockstep survives.\n\n",
          stream);
    for (size_t index = 0; index < G_N_ELEMENTS(COMMANDS); index++) {
        const struct lsk_command *command = COMMANDS[index];
        fprintf(stream, "  linksoak %-8s %-8s %s\n", command->name,
                command->operands != NULL ? command->operands : "TARGET", command->summary);
    }
    fputs("\nTARGET is a scenario file, one ROM for all consoles, or one ROM each.\n"
          "Exit status: 0 pass, 1 failure, 2 bad input, 3 inconclusive.\n"
          "'linksoak COMMAND --help' lists a command's flags.\n",
          stream);
}

static const struct lsk_command *find_command(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(COMMANDS)];
    for (size_t index = 0; index < G_N_ELEMENTS(COMMANDS); index++) {
        names[index] = COMMANDS[index]->name;
        if (strcmp(name, names[index]) == 0) {
            return COMMANDS[index];
        }
    }
    g_autofree char *suggestion = lsk_suggest(name, names, G_N_ELEMENTS(names));
    lsk_fail(error, "'%s' is not a command.%s See 'linksoak --help'", name, suggestion);
    return NULL;
}

static bool asks_for_help(const char *argument) {
    return strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0;
}

static enum lsk_exit perform(int count, char **arguments, GError **error) {
    const struct lsk_command *command = find_command(arguments[1], error);
    if (command == NULL) {
        return LSK_EXIT_BAD_INPUT;
    }
    for (int index = 2; index < count; index++) {
        if (asks_for_help(arguments[index])) {
            lsk_cli_print_help(command);
            return LSK_EXIT_PASS;
        }
    }
    g_autoptr(lsk_settings) settings = lsk_settings_new();
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    struct lsk_invocation invocation = {arguments[0], settings, operands};
    return lsk_cli_parse(command, count - 1, arguments + 1, &invocation, error)
               ? command->perform(&invocation, error)
               : LSK_EXIT_BAD_INPUT;
}

int main(int count, char **arguments) {
    if (count < 2) {
        print_overview(stderr);
        return LSK_EXIT_BAD_INPUT;
    }
    if (asks_for_help(arguments[1]) || strcmp(arguments[1], "help") == 0) {
        print_overview(stdout);
        return LSK_EXIT_PASS;
    }
    if (strcmp(arguments[1], "--version") == 0) {
        puts("linksoak " LSK_VERSION);
        return LSK_EXIT_PASS;
    }
    lsk_silence_mgba();
    g_autoptr(GError) error = NULL;
    const enum lsk_exit status = perform(count, arguments, &error);
    if (error != NULL) {
        lsk_cli_warn("%s", error->message);
        return LSK_EXIT_BAD_INPUT;
    }
    return (int)status;
}
