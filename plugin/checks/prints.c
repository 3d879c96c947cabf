/* What the game writes to mGBA's debug log. A fatal line is a violation. */
#include "checks/check.h"

static void printed(void *context, struct lsk_console *console, uint32_t level, const char *text) {
    struct lsk_findings *findings = ((const struct lsk_check *)context)->context->findings;
    const uint32_t player = lsk_console_player(console);
    struct lsk_print print = {lsk_console_now(console), player, level,
                              g_strdelimit(g_strchomp(g_strdup(text)), "\n", ' ')};
    if (level == 0) {
        g_auto(GStrv) parts = g_regex_split_simple("(?:0x)?[[:xdigit:]]*\\d[[:xdigit:]]*",
                                                   print.text, G_REGEX_RAW, 0);
        g_autofree char *cause = g_strjoinv("#", parts);
        lsk_findings_fail(findings, LSK_VERDICT_VIOLATION, print.time, cause,
                          "p%u logged a fatal message: %s", player + 1, print.text);
    }
    lsk_findings_print(findings, &print);
}

struct lsk_check *lsk_print_check_new(const struct lsk_check_context *context) {
    struct lsk_check *check = g_new0(struct lsk_check, 1);
    for (uint32_t player = 0; player < context->rig->players; player++) {
        lsk_console_observe(context->rig->consoles[player],
                            &(struct lsk_console_observer){.context = check, .printed = printed});
    }
    return check;
}
