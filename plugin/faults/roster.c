#include "faults/roster.h"

struct lsk_roster lsk_roster_new(void) {
    return (struct lsk_roster){g_ptr_array_new(), g_sequence_new(NULL), LSK_NEVER};
}

void lsk_roster_clear(struct lsk_roster *roster) {
    g_ptr_array_unref(roster->active);
    g_sequence_free(roster->dormant);
}

static gint compare_from(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED) {
    const lsk_time left = ((const struct lsk_armed_rule *)first)->rule.from;
    const lsk_time right = ((const struct lsk_armed_rule *)second)->rule.from;
    return (left > right) - (left < right);
}

void lsk_roster_add(struct lsk_roster *roster, struct lsk_armed_rule *armed) {
    g_sequence_insert_sorted(roster->dormant, armed, compare_from, NULL);
    roster->next_from = lsk_earlier(roster->next_from, armed->rule.from);
}

void lsk_roster_call_up(struct lsk_roster *roster, lsk_time time) {
    struct lsk_armed_rule *armed = NULL;
    while ((armed = lsk_sequence_first(roster->dormant)) != NULL && armed->rule.from <= time) {
        g_ptr_array_add(roster->active, armed);
        lsk_sequence_remove_first(roster->dormant);
    }
    roster->next_from = armed != NULL ? armed->rule.from : LSK_NEVER;
}
