/* A tick that has started and then stands still, while nothing is wrong with the cable. */
#include "checks/check.h"

struct progress {
    bool started;
    lsk_time time;
    uint64_t tick;
};

struct hang_check {
    struct lsk_check check;
    struct progress consoles[LSK_MAX_PLAYERS];
};

static void note_tick(struct lsk_check *check, const struct lsk_tick *tick) {
    struct progress *progress = &((struct hang_check *)check)->consoles[tick->player];
    progress->started |= !tick->restarts;
    progress->time = tick->time;
    progress->tick = tick->value;
}

static void powered(void *context, struct lsk_console *console G_GNUC_UNUSED,
                    bool on G_GNUC_UNUSED) {
    ((struct progress *)context)->started = false;
}

/* The last moment at which a plug was out, or a console was off. */
static lsk_time whole_since(const struct lsk_rig *rig) {
    lsk_time since = 0;
    for (uint32_t player = 0; player < rig->players; player++) {
        since = lsk_later(since, rig->link->faults.unplugged_until[player]);
        since = lsk_later(since, lsk_console_dark_until(rig->consoles[player]));
    }
    return since;
}

static void report(const struct hang_check *hang, uint32_t player, lsk_time time) {
    const struct lsk_check_context *context = hang->check.context;
    const struct lsk_check_plan *plan = &context->scenario->checks;
    g_autoptr(GString) places = g_string_new(NULL);
    for (uint32_t each = 0; each < context->rig->players; each++) {
        g_autofree char *where = lsk_symbols_describe_code(
            plan->symbols[each], lsk_console_location(context->rig->consoles[each]));
        g_string_append_printf(places, "%sp%u is in %s", each > 0 ? ", " : "", each + 1, where);
    }
    g_autofree char *timeout = lsk_format_time(plan->timeout);
    struct lsk_failure *failure =
        lsk_findings_fail(context->findings, LSK_VERDICT_HANG, time, "the tick stood still",
                          "p%u stood at tick %" G_GUINT64_FORMAT " for %s; %s", player + 1,
                          hang->consoles[player].tick, timeout, places->str);
    if (failure != NULL) {
        failure->has_tick = true;
        failure->tick = hang->consoles[player].tick;
    }
}

static void frame(struct lsk_check *check) {
    const struct hang_check *hang = (const struct hang_check *)check;
    const struct lsk_rig *rig = check->context->rig;
    for (uint32_t player = 0; player < rig->players; player++) {
        const struct progress *progress = &hang->consoles[player];
        const lsk_time timeout = check->context->scenario->checks.timeout;
        if (progress->started && progress->time + timeout <= rig->link->barrier) {
            const lsk_time due = lsk_later(progress->time, whole_since(rig)) + timeout;
            if (due <= rig->link->barrier &&
                check->context->findings->failure.verdict != LSK_VERDICT_ABORTED) {
                report(hang, player, due);
            }
        }
    }
}

struct lsk_check *lsk_hang_check_new(const struct lsk_check_context *context) {
    if (context->scenario->checks.tick.where == NULL) {
        return NULL;
    }
    struct hang_check *hang = g_new0(struct hang_check, 1);
    hang->check = (struct lsk_check){.tick = note_tick, .frame = frame};
    for (uint32_t player = 0; player < context->rig->players; player++) {
        lsk_console_observe(
            context->rig->consoles[player],
            &(struct lsk_console_observer){.context = &hang->consoles[player], .powered = powered});
    }
    return &hang->check;
}
