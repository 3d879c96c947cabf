/* No run passes unless every console exchanged data. */
#include "checks/check.h"

static const char *cure(const struct lsk_link *link) {
    if (link->cable.kind == LSK_CABLE_NONE || link->cable.players == 1) {
        return "Link two consoles or more with a cable";
    }
    if (link->cable.missing_device == LSK_DEVICE_WIRELESS_ADAPTER) {
        return "The game looks for the Wireless Adapter, which linksoak does not have. Choose its "
               "cable mode";
    }
    if (link->cable.missing_device == LSK_DEVICE_JOY_BUS) {
        return "The game waits for a JOY Bus master (a GameCube), which linksoak does not have";
    }
    return link->transfers == 0
               ? "Get the game into link play with --press, and see where it is with --screenshot"
               : "Transfers started and nobody listened. Get every console into link play with "
                 "--press, and check --cable";
}

static void finish(struct lsk_check *check) {
    const struct lsk_link *link = check->context->rig->link;
    const uint8_t left_out = (uint8_t)lsk_low_bits(link->cable.players) & ~link->linked_players;
    if (left_out != 0) {
        g_autofree char *who = lsk_format_players(left_out);
        lsk_findings_doubt(check->context->findings, "%s never linked. %s",
                           link->linked_players == 0 ? "The consoles" : who, cure(link));
    }
}

struct lsk_check *lsk_linked_check_new(const struct lsk_check_context *context G_GNUC_UNUSED) {
    struct lsk_check *check = g_new0(struct lsk_check, 1);
    check->finish = finish;
    return check;
}
