/* Input as people bring it gives the result of a clean file, and is left as it was. */
#include "refusals.h"

#include <mgba/flags.h>
#include <string.h>

static const char CLEAN[] = "rom: halts.gb\nframes: 30\npress: [p1:A@0+30]\ntick: tick\n"
                            "sync: [state]\nlatency: 500us\nfaults:\n  - drop rate=5% from=2f\n";

static void untidy_files_run_like_clean_ones(UNUSED_STATE) {
    static const char *const untidy[] = {
        "\xEF\xBB\xBFrom: halts.gb\r\nframes: 30\r\npress: p1:A@0+30\r\ntick: tick\r\n"
        "sync: state\r\nlatency: 500us\r\nfault: drop rate=5% from=2f\r\n",
        "rom: halts.gb\rframes: $1E\rpress: p1:A@0+0x1E\rtick: tick\rsync: state\r"
        "LATENCY: 500 \u00b5s\rpeek: ~\rseed: ' 1'\rfault: |\r  drop\r  rate=5% from=2f\r",
        "# mine\n---\n\nROM: 'd\u00e9j\u00e0 vu/halts.gb'  # here\nTime: 30 F\nPress:\n"
        "- 'P1: a @ 0 + 30'\nTick: tick\nSync: [state]\nLatency: 0.5 MS\npeek:\n"
        "Faults: ['Drop Rate = 5 % From = 2 f']\n\n",
    };
    write_scratch("clean.yaml", CLEAN);
    g_autoptr(outcome) clean = shell("mkdir 'd\u00e9j\u00e0 vu' && cp halts.* 'd\u00e9j\u00e0 vu' "
                                     "&& linksoak run clean.yaml --json");
    assert_verdict(clean, "pass");
    for (size_t index = 0; index < G_N_ELEMENTS(untidy); index++) {
        write_scratch("untidy.yaml", untidy[index]);
        g_autoptr(outcome) result = shell("linksoak run untidy.yaml --json");
        assert_string_equal(text_at(result, "/digest"), text_at(clean, "/digest"));
    }
    g_autoptr(outcome) zipped = shell("cmake -E tar cf game.zip --format=zip halts.gb && linksoak "
                                      "run clean.yaml game.zip --symbols halts.cdb --json");
    assert_string_equal(text_at(zipped, "/digest"), text_at(clean, "/digest"));
}

static void flags_override_the_file(UNUSED_STATE) {
    write_scratch("clean.yaml", CLEAN);
    g_autoptr(outcome) result =
        shell("linksoak run clean.yaml --time 1s --latency 0 --fault 'blank at=3 to=p1' --json");
    assert_int_equal(number_at(result, "/frames"), 60);
    assert_int_equal(json_object_object_length(json_at(result, "/faults")), 1);
    assert_int_equal(number_at(result, "/faults/blank"), 1);
}

static void archives_and_wide_text_run_like_plain_files(UNUSED_STATE) {
    static const char *const commands[] = {
        "cmake -E tar cf halts.zip --format=zip halts.map halts.gba && linksoak run halts.zip",
#ifdef USE_LZMA
        "cmake -E tar cf halts.7z --format=7zip halts.gba && linksoak run halts.7z",
#endif
        "cmake -E tar cf elf.zip --format=zip halts.elf && linksoak run elf.zip",
        "echo 'rom: halts.gba' | iconv -t UTF-16 >WIDE.YML && linksoak run WIDE.YML",
    };
    g_autoptr(outcome) plain = shell("linksoak run halts.gba --frames 9 --peek tick --json");
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        g_autoptr(outcome) result = shell("%s --frames 9 --peek tick --json", commands[index]);
        assert_string_equal(text_at(result, "/peek"), text_at(plain, "/peek"));
        assert_string_equal(text_at(result, "/digest"), text_at(plain, "/digest"));
    }
}

static void an_unpadded_rom_runs(UNUSED_STATE) {
    g_autoptr(outcome) padded = shell("linksoak run halts.gb --frames 9 --peek 0x7FFF:1 --json");
    g_autoptr(outcome) unpadded = shell("head -c 9000 halts.gb >unpadded.gb && linksoak run "
                                        "unpadded.gb --frames 9 --peek 0x7FFF:1 --json");
    assert_string_equal(text_at(unpadded, "/digest"), text_at(padded, "/digest"));
    assert_int_equal(peeked(unpadded, "0x7FFF:1", 0), 0xFF);
}

static void an_address_takes_a_dollar_sign(UNUSED_STATE) {
    write_scratch("dollar.yaml", "rom: halts.gb\nframes: 9\npeek: [$0100:8, 0x100:8]\n");
    g_autoptr(outcome) result = shell("linksoak run dollar.yaml --json");
    assert_int_equal(peeked(result, "$0100:8", 0), peeked(result, "0x100:8", 0));
    assert_int_not_equal(peeked(result, "$0100:8", 0), 0);
}

static void the_printed_command_repeats_a_run_of_any_file(UNUSED_STATE) {
    g_autoptr(outcome) first = shell("cp halts.gb ./$'-it\\'s \\xE9\\e.gb' && linksoak run --json "
                                     "--frames 9 --seed=--x -- $'-it\\'s \\xE9\\e.gb'");
    g_autoptr(outcome) again = shell("%s --json", text_at(first, "/command"));
    assert_string_equal(text_at(again, "/digest"), text_at(first, "/digest"));
}

static void a_press_past_the_end_gets_a_notice(UNUSED_STATE) {
    g_autoptr(outcome) last = shell("linksoak run halts.gb --frames 9 --press p1:A@8");
    assert_string_equal(last->err, "");
    g_autoptr(outcome) late = shell("linksoak run halts.gb --frames 9 --boot-skew 5f "
                                    "--press p1:A@4 --press p2:B@4 --press p1:A@9");
    assert_contains(late->err, "ends after 9f, before the press p2:B@4+5 and 1 more");
}

static void no_command_changes_a_rom_or_a_save(UNUSED_STATE) {
    write_scratch("saver.lua", "emu:write8(0xA000, 9)\n");
    write_scratch("own.yaml", "rom: own/ram.gb\nsave: own/ram.sav\nbot: saver.lua\nframes: 45\n"
                              "never: emu:read8(0xA000) == 9\nfault: reset from=5f\n");
    g_autoptr(outcome) result = shell(
        "mkdir own && cp ram.gb own && head -c 32768 /dev/zero | tr '\\0' '\\1' >own/ram.sav && "
        "state() { stat -c '%%n %%i %%y' own own/*; cksum own/*; }; state >before; "
        "linksoak run own/ram.gb --frames 45 --bot saver.lua --peek 0xA000:1 >/dev/null; "
        "for command in 'soak --seeds 2 --jobs 1' 'soak --pack packed' shrink test; do "
        "linksoak $command own.yaml >/dev/null; [ $? != 2 ] || exit 2; done; "
        "linksoak run own.yaml --peek 0xA000:2 --json; state | cmp - before >&2");
    assert_int_equal(result->status, 0);
    assert_int_equal(peeked(result, "0xA000:2", 0), 0x0109);
}

static void a_campaign_file_may_be_saved_by_an_editor(UNUSED_STATE) {
    g_autoptr(outcome) first = shell("linksoak soak halts.gb --frames 9 --seeds 3 --jobs 1 --json "
                                     "--never false --out edited");
    g_autoptr(outcome) merged =
        shell("sed -i '1s/^/\\xEF\\xBB\\xBF/; s/$/\\r\\n/' edited/runs.jsonl && "
              "linksoak merge edited --json --out merged");
    assert_string_equal(text_at(merged, "/digest"), text_at(first, "/digest"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_files_run_like_clean_ones),
        cmocka_unit_test(flags_override_the_file),
        cmocka_unit_test(archives_and_wide_text_run_like_plain_files),
        cmocka_unit_test(an_unpadded_rom_runs),
        cmocka_unit_test(an_address_takes_a_dollar_sign),
        cmocka_unit_test(the_printed_command_repeats_a_run_of_any_file),
        cmocka_unit_test(a_press_past_the_end_gets_a_notice),
        cmocka_unit_test(no_command_changes_a_rom_or_a_save),
        cmocka_unit_test(a_campaign_file_may_be_saved_by_an_editor),
    };
    return cmocka_run_group_tests(tests, copy_roms, NULL);
}
