/* always, never, reach and aborted: asked of each console after every frame. */
#include "checks/check.h"

struct record {
    uint8_t answered; /* consoles */
    uint8_t said_yes;
};

struct condition_check {
    struct lsk_check check;
    struct record records[]; /* one for each condition */
};

static void fail(const struct lsk_check_context *context, const struct lsk_condition *condition,
                 uint8_t players) {
    static const char *const stories[] = {
        [LSK_CONDITION_ABORTED] = "gave up",
        [LSK_CONDITION_ALWAYS] = "broke a rule",
        [LSK_CONDITION_NEVER] = "broke a rule",
        [LSK_CONDITION_REACH] = "did not get there in time",
    };
    g_autofree char *title = lsk_snippet_title(condition->snippet);
    g_autofree char *who = lsk_format_players(players);
    const char *doubt = condition->kind == LSK_CONDITION_REACH ? context->findings->doubt : NULL;
    lsk_findings_fail(
        context->findings,
        condition->kind == LSK_CONDITION_ABORTED ? LSK_VERDICT_ABORTED : LSK_VERDICT_VIOLATION,
        context->rig->link->barrier, title, "%s %s: %s%s%s", who, stories[condition->kind], title,
        doubt != NULL ? ". " : "", doubt != NULL ? doubt : "");
}

static void ask(const struct lsk_check_context *context, const struct lsk_condition *condition,
                struct record *record) {
    uint8_t offenders = 0;
    for (uint32_t player = 0; player < context->rig->players; player++) {
        if (condition->kind == LSK_CONDITION_REACH && lsk_has_player(record->said_yes, player)) {
            continue;
        }
        const enum lsk_answer answer =
            lsk_scripts_ask(context->scripts, condition->snippet, player);
        if (answer == LSK_ANSWER_YES || answer == LSK_ANSWER_NO) {
            const uint8_t bit = lsk_player_bit(player);
            record->answered |= bit;
            record->said_yes |= answer == LSK_ANSWER_YES ? bit : 0;
            offenders |=
                (answer == LSK_ANSWER_YES) != (condition->kind == LSK_CONDITION_ALWAYS) ? bit : 0;
        }
    }
    if (offenders != 0 && condition->kind != LSK_CONDITION_REACH) {
        fail(context, condition, offenders);
    }
}

static void frame(struct lsk_check *check) {
    const GArray *conditions = check->context->scenario->checks.conditions;
    for (guint index = 0; index < conditions->len; index++) {
        ask(check->context, &g_array_index(conditions, struct lsk_condition, index),
            &((struct condition_check *)check)->records[index]);
    }
}

static void finish(struct lsk_check *check) {
    const struct lsk_check_context *context = check->context;
    const GArray *conditions = context->scenario->checks.conditions;
    for (guint index = 0; index < conditions->len; index++) {
        const struct lsk_condition *condition =
            &g_array_index(conditions, struct lsk_condition, index);
        const struct record *record = &((struct condition_check *)check)->records[index];
        const uint8_t asked = condition->snippet->players;
        if (condition->kind == LSK_CONDITION_REACH && record->said_yes != asked) {
            fail(context, condition, asked & ~record->said_yes);
        } else if (record->answered != asked) {
            g_autofree char *title = lsk_snippet_title(condition->snippet);
            g_autofree char *who = lsk_format_players(asked & ~record->answered);
            lsk_findings_doubt(context->findings,
                               "%s never had an answer on %s: a pointer in it stayed null, or the "
                               "run ended before the game had started",
                               title, who);
        } else {
            context->findings->checks_held++;
        }
    }
}

struct lsk_check *lsk_condition_check_new(const struct lsk_check_context *context) {
    const guint count = context->scenario->checks.conditions->len;
    if (count == 0) {
        return NULL;
    }
    struct condition_check *conditions =
        g_malloc0(sizeof *conditions + count * sizeof(struct record));
    conditions->check = (struct lsk_check){.frame = frame, .finish = finish};
    return &conditions->check;
}
