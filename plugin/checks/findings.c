#include "checks/findings.h"

static void clear_difference(gpointer data) {
    struct lsk_difference *difference = data;
    g_free(difference->name);
    for (uint32_t player = 0; player < LSK_MAX_PLAYERS; player++) {
        g_free(difference->values[player]);
        g_free(difference->writers[player]);
    }
}

static void clear_failure(struct lsk_failure *failure) {
    g_free(failure->message);
    g_free(failure->cause);
    g_clear_pointer(&failure->differences, g_array_unref);
}

static void clear_print(gpointer print) {
    g_free(((struct lsk_print *)print)->text);
}

void lsk_findings_init(struct lsk_findings *findings) {
    *findings =
        (struct lsk_findings){.notices = g_ptr_array_new_with_free_func(g_free),
                              .prints = g_array_new(FALSE, FALSE, sizeof(struct lsk_print))};
    g_array_set_clear_func(findings->prints, clear_print);
}

void lsk_findings_clear(struct lsk_findings *findings) {
    clear_failure(&findings->failure);
    g_free(findings->doubt);
    g_ptr_array_unref(findings->notices);
    g_array_unref(findings->prints);
}

struct lsk_failure *lsk_findings_fail(struct lsk_findings *findings, enum lsk_verdict verdict,
                                      lsk_time time, const char *cause, const char *format, ...) {
    struct lsk_failure *failure = &findings->failure;
    if (failure->verdict != LSK_VERDICT_PASS && failure->time <= time) {
        return NULL;
    }
    clear_failure(failure);
    va_list arguments;
    va_start(arguments, format);
    *failure = (struct lsk_failure){
        .verdict = verdict,
        .time = time,
        .message = g_strdup_vprintf(format, arguments),
        .cause = g_strdup(cause),
    };
    va_end(arguments);
    return failure;
}

void lsk_failure_add_difference(struct lsk_failure *failure, struct lsk_difference *difference) {
    if (failure->differences == NULL) {
        failure->differences = g_array_new(FALSE, FALSE, sizeof *difference);
        g_array_set_clear_func(failure->differences, clear_difference);
    }
    if (failure->difference_count++ < LSK_MAX_DIFFERENCES) {
        g_array_append_val(failure->differences, *difference);
    } else {
        clear_difference(difference);
    }
}

void lsk_findings_print(struct lsk_findings *findings, const struct lsk_print *print) {
    guint at = findings->prints->len;
    for (; at > 0; at--) {
        const struct lsk_print *before = &g_array_index(findings->prints, struct lsk_print, at - 1);
        if (before->time < print->time ||
            (before->time == print->time && before->player <= print->player)) {
            break;
        }
    }
    g_array_insert_vals(findings->prints, at, print, 1);
    if (++findings->print_count > LSK_MAX_PRINTS) {
        g_array_remove_index(findings->prints, 0);
    }
}

void lsk_findings_doubt(struct lsk_findings *findings, const char *format, ...) {
    if (findings->doubt == NULL) {
        va_list arguments;
        va_start(arguments, format);
        findings->doubt = g_strdup_vprintf(format, arguments);
        va_end(arguments);
    }
}

void lsk_findings_halt(struct lsk_findings *findings, const char *format, ...) {
    if (!findings->halted) {
        va_list arguments;
        va_start(arguments, format);
        g_free(findings->doubt);
        findings->doubt = g_strdup_vprintf(format, arguments);
        findings->halted = true;
        va_end(arguments);
    }
}

void lsk_findings_notice(struct lsk_findings *findings, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(findings->notices, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
