#include "duet.h"

outcome *duet_idle(void **console, const char *flags) {
    return shell(
        "linksoak run \"$PROBES\"/duet.%s --json --no-report --frames 170 --timeout 500ms %s",
        (const char *)*console, flags);
}

outcome *duet(void **console, const char *who, enum flaw flaw, const char *flags) {
    g_autofree char *bot = g_strdup_printf("flaw = %d\n", flaw);
    write_scratch("flaw.lua", bot);
    g_autofree char *all = g_strdup_printf("--press p1:START@10 --bot %s:flaw.lua %s", who, flags);
    return duet_idle(console, all);
}

void expect(outcome *result, const char *verdict, const char *message_part) {
    assert_verdict(result, verdict);
    assert_contains(text_at(result, "/message"), message_part);
    outcome_free(result);
}

void expect_refusal(outcome *result, const char *error_part) {
    assert_contains(result->err, error_part);
    assert_int_equal(result->status, 2);
    outcome_free(result);
}
