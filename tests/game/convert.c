/* The asset converter, given one faulty file beside the real ones. */
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define FOLDER BUILD_DIR "/tests/game/converted"
#define PALETTE "palette\n k outline 3 000000\n"

/* Returns the exit status. */
static int convert_with(const char *text, char **complaint) {
    const char *arguments[] = {CONVERTER, FOLDER, FOLDER "/extra.txt",
                               SOURCE_DIR "/core/assets/font.txt", NULL};
    int status;
    assert_int_equal(g_mkdir_with_parents(FOLDER, 0777), 0);
    assert_true(g_file_set_contents(FOLDER "/extra.txt", text, -1, NULL));
    assert_true(g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL,
                             complaint, &status, NULL));
    g_autoptr(GError) error = NULL;
    return g_spawn_check_wait_status(status, &error) ? 0 : error->code;
}

static void a_mistake_is_named_with_its_line(void **state) {
    (void)state;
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
        g_autofree char *complaint = NULL;
        assert_int_equal(convert_with(cases[i][0], &complaint), 2);
        if (!strstr(complaint, cases[i][1])) {
            fail_msg("expected \"%s\" in \"%s\"", cases[i][1], complaint);
        }
    }
}

static void a_file_saved_on_windows_converts(void **state) {
    (void)state;
    g_autofree char *tunes = NULL;
    assert_int_equal(convert_with("\xEF\xBB\xBFtune t 4\r\n melody C2 . A4 ; hum\r\n", NULL), 0);
    assert_true(g_file_get_contents(FOLDER "/tunes.c", &tunes, NULL, NULL));
    assert_non_null(strstr(tunes, "\n1,0,0,0,0,0,34,0,0,\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mistake_is_named_with_its_line),
        cmocka_unit_test(a_file_saved_on_windows_converts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
