/* JUnit XML, which CI servers show as a list of tests. */
#include "report/campaign.h"

#include "report/text.h"

#include <inttypes.h>

/* XML has no way to write control characters, U+FFFE or U+FFFF. */
static char *escape(const char *text) {
    g_autofree char *plain = lsk_text_for_terminal(text);
    g_autofree char *valid = g_utf8_make_valid(plain, -1);
    g_autoptr(GString) legal = g_string_new(valid);
    g_string_replace(legal, "\xEF\xBF\xBE", "?", 0);
    g_string_replace(legal, "\xEF\xBF\xBF", "?", 0);
    return g_markup_escape_text(legal->str, -1);
}

static void append_test(GString *text, const struct lsk_test *test) {
    g_autofree char *name = escape(test->path);
    g_string_append_printf(
        text, "    <testcase classname=\"linksoak\" name=\"%s\" time=\"%" PRIu64 ".%06" PRIu64 "\"",
        name, test->microseconds / G_USEC_PER_SEC, test->microseconds % G_USEC_PER_SEC);
    if (test->standing == LSK_STANDING_OK) {
        g_string_append(text, "/>\n");
        return;
    }
    g_autoptr(GString) lines = g_string_new(NULL);
    lsk_report_test(lines, test);
    g_autofree char *description = lsk_describe_test(test);
    g_autofree char *message = escape(description);
    g_autofree char *body = escape(lines->str);
    const char *element = test->standing == LSK_STANDING_FAILED ? "failure" : "error";
    g_string_append_printf(text, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", element,
                           message, body, element);
}

void lsk_report_junit(GString *text, const struct lsk_suite *suite) {
    g_string_append_printf(
        text,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"linksoak\" tests=\"%u\" failures=\"%u\" errors=\"%u\">\n",
        suite->tests->len, suite->standings[LSK_STANDING_FAILED],
        suite->standings[LSK_STANDING_UNDECIDED] + suite->standings[LSK_STANDING_BAD_FILE]);
    for (guint index = 0; index < suite->tests->len; index++) {
        append_test(text, &g_array_index(suite->tests, struct lsk_test, index));
    }
    g_string_append(text, "  </testsuite>\n</testsuites>\n");
}
