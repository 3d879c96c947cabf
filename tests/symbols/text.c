/* RGBDS files, addresses, and files as people bring them. Needs no cross compiler. */
#include "base/suggest.h"
#include "samples.h"
#include "support.h"

#include <string.h>
#include <unistd.h>

enum {
    MAPPED = LSK_BANK_MAPPED,
};

static struct lsk_symbols *open_sym(void) {
    write_file("game.sym", rgbds_sym, -1);
    return open_symbols("game.gb", NULL);
}

static void suggests_the_nearest_names(void **state) {
    (void)state;
    const char *const keys[] = {"sync", "tick", "time", "boot-skew", "tick"};
    assert_text(lsk_suggest("tcik", keys, 5), " Did you mean 'tick'?");
    assert_text(lsk_suggest("SYNC", keys, 5), " Did you mean 'sync'?");
    assert_text(lsk_suggest("timk", keys, 5), " Did you mean 'tick' or 'time'?");
    assert_text(lsk_suggest("skew", keys, 5), " Did you mean 'boot-skew'?");
    assert_text(lsk_suggest("players", keys, 5), "");
    assert_text(lsk_suggest("", NULL, 0), "");
}

static void addresses_need_no_symbols(void **state) {
    (void)state;
    struct lsk_symbols *symbols = open_symbols("game.gb", NULL);
    assert_place(symbols, "0xC000:2", MAPPED, 0xC000, 2);
    assert_place(symbols, " $c000 : $10 ", MAPPED, 0xC000, 16);
    assert_place(symbols, "3:0xD000:2", 3, 0xD000, 2);
    assert_place(symbols, "10:$4000:1", 10, 0x4000, 1);
    assert_place(symbols, "10:4000:1", 16, 0x4000, 1);
    assert_place(symbols, "0xFFFF:1", MAPPED, 0xFFFF, 1);
    assert_text(list_fields(symbols, "$C000:2", "\5\377"), "0xC000=5 0xC001=255");
    assert_refused(symbols, "0xC000", "its size");
    assert_refused(symbols, "3:0xD000", "its size");
    assert_refused(symbols, "0xC000:0", "no size");
    assert_refused(symbols, "0xFFFF:2", "last address");
    assert_refused(symbols, "0x10000C000:1", "an address");
    assert_refused(symbols, "2:0xC000:1", "no bank 2");
    assert_refused(symbols, "wTick", "--symbols");
    assert_refused(symbols, " ", "empty");
}

static void labels_reach_to_the_next(void **state) {
    (void)state;
    struct lsk_symbols *symbols = open_sym();
    assert_place(symbols, "wLocal.state", MAPPED, 0xC000, 1);
    assert_place(symbols, "wLocal", MAPPED, 0xC000, 3);
    assert_place(symbols, "wTick", MAPPED, 0xC003, 2);
    assert_place(symbols, "wShared", MAPPED, 0xC003, 5);
    assert_place(symbols, "wMon1", MAPPED, 0xC009, 3);
    assert_place(symbols, "wParty", 1, 0xD000, 6);
    assert_place(symbols, "sSave:8", 0, 0xA000, 8);
    assert_place(symbols, "wParty+2:3", 1, 0xD002, 3);
    assert_place(symbols, "wParty[4]", 1, 0xD004, 1);
    assert_place(symbols, "wLocal.id..wScore", MAPPED, 0xC001, 4);
    assert_true(resolve(symbols, "Main").is_function);
    assert_false(resolve(symbols, "Main:4").is_function);
    assert_text(list_fields(symbols, "wLocal", NULL), "wLocal.state wLocal.id+0 wLocal.id+1");
    assert_refused(symbols, "wScore..wTick", "must lie after");
    assert_refused(symbols, "wLocal.stat", "Did you mean 'wLocal.state'?");

    int64_t value = 0;
    assert_true(lsk_symbols_constant(symbols, "ANSWER", &value));
    assert_int_equal(value, 42);
}

static void a_guessed_size_is_never_silent(void **state) {
    (void)state;
    struct lsk_symbols *symbols = open_sym();
    assert_refused(symbols, "wBlock", "'wSeed' has the same address");
    assert_refused(symbols, "wEnemy", "Write 'wEnemy:BYTES'");
    assert_refused(symbols, "wMon10", "no label follows");
    struct lsk_place place = resolve(symbols, "wTick");
    assert_mentions(lsk_place_notice(&place, "wTick"), "taken to be 2 bytes");
    place = resolve(symbols, "wBlock:4");
    assert_null(lsk_place_notice(&place, "wBlock:4"));
}

static void the_map_tells_where_sections_end(void **state) {
    (void)state;
    write_file("game.map", rgbds_map, -1);
    assert_place(open_symbols("game.gb", NULL), "wEnemy", 2, 0xD000, 9);
    assert_place(open_sym(), "wPartyCount", 1, 0xD006, 1);
}

static void addresses_get_names(void **state) {
    (void)state;
    struct lsk_symbols *symbols = open_sym();
    assert_text(lsk_symbols_describe_code(symbols, (struct lsk_address){0x152, MAPPED}),
                "WaitForPeer+0x2");
    assert_text(lsk_symbols_describe_code(symbols, (struct lsk_address){0x158, 0}),
                "WaitForPeer.loop");
    assert_text(lsk_symbols_describe_code(symbols, (struct lsk_address){0x4010, 2}),
                "PlaySong+0x10");
    assert_text(lsk_symbols_describe_code(symbols, (struct lsk_address){0x4010, MAPPED}), "0x4010");
    assert_text(lsk_symbols_describe_data(symbols, (struct lsk_address){0xD003, 1}), "wParty+3");
    assert_text(lsk_symbols_describe_data(symbols, (struct lsk_address){0xD003, 3}), "0x03:0xD003");
}

static void files_read_as_people_save_them(void **state) {
    (void)state;
    const char saved[] =
        "\xEF\xBB\xBF\r\n; mine\r\n  00:C000\twTick ; two bytes\r\n\r\n00:C002 wNext";
    write_file("game.SYM", saved, -1);
    assert_place(open_symbols("game.gb", NULL), "wTick", MAPPED, 0xC000, 2);

    size_t size = 0;
    g_autofree char *wide = g_convert(saved + 3, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    write_file("wide.txt", wide, (gssize)size);
    assert_place(open_symbols("game.gb", "wide.txt"), "wTick", MAPPED, 0xC000, 2);
}

static void bad_files_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "game.sym is empty"},
        {"; File generated by rgblink\n", "holds no symbols"},
        {"00:c000 wTick\n00:c0", "game.sym:2: expected"},
        {"Dear diary\n", "not a Game Boy symbol file"},
        {"DEF _tick 0xC0", "truncated"},
        {"M:main\nS:G$tick$0_0$0({1}SC:U),E,0,0\n", "truncated"},
        {"09:4000 Far\n", "no bank 9"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("game.sym", cases[i][0], -1);
        assert_open_fails("game.gb", NULL, cases[i][1]);
    }
    assert_open_fails("game.gb", "game.gb", "not a Game Boy symbol file");
    assert_open_fails("game.gb", "missing.sym", "missing.sym: ");
    assert_open_fails("game.gb", ".", "not a file");
    assert_int_equal(truncate("game.sym", 65 << 20), 0);
    assert_open_fails("game.gb", NULL, "limit of 64 MiB");

    write_file("game.sym", "01:d001 wParty\n", -1);
    write_file("game.map", rgbds_map, -1);
    assert_open_fails("game.gb", NULL, "disagree on where 'wParty' is");
}

static void sdcc_output_is_known_in_any_wrapping(void **state) {
    (void)state;
    write_file("game.sym", "ASxxxx Assembler V02.00\n", -1);
    assert_refused(open_symbols("game.gb", NULL), "tick", "needs symbols");

    write_file("game.sym", "00:C0A0 s__DATA\n00:C0A0 G$tick$0_0$0\n00:C0A0 _tick\n00:C0A2 _b\n",
               -1);
    assert_place(open_symbols("game.gb", NULL), "tick", MAPPED, 0xC0A0, 2);

    write_file("narrow.map",
               "ASxxxx Linker V03.00\n_DATA  0000C0A0  00000005 =  5. bytes (REL,CON)\n"
               "  0000C0A0  _link_sta |  0000C0A2  _tick\nFiles Linked\n",
               -1);
    struct lsk_symbols *symbols = open_symbols("game.gb", "narrow.map");
    assert_place(symbols, "tick", MAPPED, 0xC0A2, 3);
    assert_refused(symbols, "link_state", "cuts long names short");
}

static void c_declarations_type_what_assembly_defines(void **state) {
    (void)state;
    write_file("game.cdb", "M:main\nS:G$clock$0_0$0({2}SI:S),E,0,0\nL:G$main$0$0:200\n", -1);
    write_file("game.noi", "DEF _clock 0xC0A0\nDEF _far 0x24000\nLOAD game.ihx\n", -1);
    struct lsk_symbols *symbols = open_symbols("game.gb", NULL);
    assert_text(list_fields(symbols, "clock", "\376\377"), "clock=-2");
    assert_place(symbols, "far:1", 2, 0x4000, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suggests_the_nearest_names),
        SCRATCH_TEST(addresses_need_no_symbols),
        SCRATCH_TEST(labels_reach_to_the_next),
        SCRATCH_TEST(a_guessed_size_is_never_silent),
        SCRATCH_TEST(the_map_tells_where_sections_end),
        SCRATCH_TEST(addresses_get_names),
        SCRATCH_TEST(files_read_as_people_save_them),
        SCRATCH_TEST(bad_files_are_refused),
        SCRATCH_TEST(sdcc_output_is_known_in_any_wrapping),
        SCRATCH_TEST(c_declarations_type_what_assembly_defines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
