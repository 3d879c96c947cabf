/* The asset converter, given a file of mistakes. */
#include "support.h"

#include <string.h>

#define PALETTE "palette\n k outline 3 000000\n"

static outcome *convert_with(const char *text) {
    write_scratch("extra.txt", text);
    return shell(
        "$BUILD/core/clash-convert . extra.txt $SOURCE/core/assets/font.txt && cat tunes.c");
}

static void a_mistake_is_named_with_its_line(UNUSED_STATE) {
    static const char *const cases[][2] = {
        {" rect\n", "extra.txt:1: this line is indented"},
        {"efect e\n", "extra.txt:1: 'efect' is not a kind of block"},
        {PALETTE "effect e\n blob k\n", "extra.txt:4: 'blob' is not a drawing command"},
        {PALETTE "effect e\n rect red 0 0 1 1\n", "extra.txt:4: this file's palette has no 'red'"},
        {PALETTE "effect e\n rect k 0 0 1\n", "extra.txt:4: the line ends too soon"},
        {PALETTE "effect e\n rect k 0 0 1 nan\n", "extra.txt:4: 'nan' is not a number"},
        {PALETTE "effect e\n oval k 0 0 40 39\n", "extra.txt:3: PICTURE_E takes"},
        {PALETTE "effect e\n stamp b 0 0 1\nbitmap b\n kk\n k\n", "extra.txt:7: this row is not"},
        {"tune t 4\n melody A4 H4\n", "extra.txt:2: 'H4' is not a note"},
        {"tune t 0\n melody A4\n", "extra.txt:1: a step lasts"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(outcome) result = convert_with(cases[i][0]);
        assert_int_equal(result->status, 2);
        assert_contains(result->err, cases[i][1]);
    }
}

static void a_file_saved_on_windows_converts(UNUSED_STATE) {
    g_autoptr(outcome) result = convert_with("\xEF\xBB\xBFtune t 4\r\n melody C2 . A4 ; hum\r\n");
    assert_int_equal(result->status, 0);
    assert_contains(result->out, "\n1,0,0,0,0,0,34,0,0,\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(a_file_saved_on_windows_converts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
