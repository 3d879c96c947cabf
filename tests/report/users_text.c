/* Whatever a file is called, its name stays text in each kind of output. */
#include "support.h"

#include <string.h>

enum {
    PLAIN_NAMES = 7, /* the first so many can be shown as they are */
};

static const char *const NAMES[] = {
    "two words",
    "it's \"quoted\"",
    "$(touch ran) `touch ran`; touch ran",
    "<b>&amp;]]><!--{{script}}",
    "back\\slash %s%n *",
    "\u00e9\u65e5\U0001F3AE",
    "-dash",
    "\033[2J\a",
    "one\nok    two",
    "\xC2\x9B 2J\x7F",
    "\xE2\x80\xAEtxet\xE2\x80\xAC",
    "\xEF\xBF\xBF",
    "latin \xE9",
};

/* $NAME.yaml, in a folder of its own, fails on $NAME.gb. */
static outcome *with_name(const char *name, const char *command) {
    g_setenv("NAME", name, TRUE);
    return shell(
        "rm -rf own && mkdir own && cd own && ln -s $ROMS/clash-classic.gb \"./$NAME.gb\" && "
        "printf 'rom: %%s\\ntime: 1s\\nnever: [true]\\n' $ROMS/clash-classic.gb >\"./$NAME.yaml\" "
        "&& %s",
        command);
}

static void assert_printable(const char *text) {
    assert_true(g_utf8_validate(text, -1, NULL));
    if (g_regex_match_simple("(?!\n)[\\p{Cc}\\p{Cf}\\x{FFFF}]", text, 0, 0)) {
        fail_msg("a control is in: %.300s", g_strescape(text, ""));
    }
}

static void a_terminal_gets_no_controls_and_no_forged_lines(UNUSED_STATE) {
    for (size_t index = 0; index < G_N_ELEMENTS(NAMES); index++) {
        g_autoptr(outcome) result =
            with_name(NAMES[index], "linksoak test -- \"$NAME.yaml\" \"$NAME.yml\"");
        assert_contains(result->out, "FAIL");
        assert_printable(result->out);
        assert_printable(result->err);
        assert_null(strstr(result->out, "\nok"));
    }
}

static void json_and_its_command_give_the_name_back(UNUSED_STATE) {
    for (size_t index = 0; index < G_N_ELEMENTS(NAMES); index++) {
        g_autoptr(outcome) first = with_name(
            NAMES[index], "linksoak run --json --out \"./$NAME\" -- \"$NAME.yaml\" \"$NAME.gb\"");
        assert_verdict(first, "violation");
        assert_printable(first->out);
        g_autofree char *name = g_utf8_make_valid(NAMES[index], -1);
        assert_contains(text_at(first, "/report"), name);

        g_autoptr(outcome) again =
            shell("cd own && %s --json --no-report; test ! -e ran", text_at(first, "/command"));
        assert_int_equal(again->status, 0);
        assert_string_equal(text_at(again, "/digest"), text_at(first, "/digest"));
        assert_printable(text_at(first, "/command"));

        g_autoptr(outcome) page = shell("cat \"own/$NAME/report.html\"");
        assert_printable(page->out);
        assert_null(strstr(page->out, "<!--"));
    }
}

static void junit_is_as_ant_writes_it(UNUSED_STATE) {
    for (size_t index = 0; index < G_N_ELEMENTS(NAMES); index++) {
        g_autoptr(outcome) read = with_name(
            NAMES[index],
            "linksoak test --junit r.xml -- \"$NAME.yaml\" >/dev/null; xmllint --xpath 'concat("
            "/testsuite[@timestamp and @hostname and @time >= 0 and properties and system-err]"
            "/@failures, \" \", /testsuite/testcase[@classname and @time >= 0]/failure/@type, \" "
            "\", "
            "//testcase/@name)' r.xml");
        assert_string_equal(read->err, "");
        assert_true(g_str_has_prefix(read->out, "1 violation "));
        if (index < PLAIN_NAMES) {
            assert_contains(read->out, NAMES[index]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_terminal_gets_no_controls_and_no_forged_lines),
        cmocka_unit_test(json_and_its_command_give_the_name_back),
        cmocka_unit_test(junit_is_as_ant_writes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
