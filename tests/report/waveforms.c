/* sigrok's decoders read our VCD, and must find the words that the ROM sent and got. */
#include "support.h"
#include "talker.h"

#include <string.h>

static outcome *talk(const char *keys, const char *flags) {
    return shell("linksoak run $PROBES/talker.gba --frames 16 --press p1:A@0+9 --press all:%s@0+9 "
                 "%s --peek got --trace wires.vcd --json",
                 keys, flags);
}

/* What the game read, as a check on the trace that owes nothing to it. */
static uint32_t word_got(const outcome *run, uint32_t player, uint32_t index) {
    g_autofree char *pointer = g_strdup_printf("/peek/got/%u", player);
    g_autofree char *bytes = g_strndup(text_at(run, pointer) + 8 * index, 8);
    return GUINT32_SWAP_LE_BE((uint32_t)g_ascii_strtoull(bytes, NULL, 16));
}

static GArray *decode(const char *decoder, const char *annotation) {
    g_autoptr(outcome) decoded = shell("sigrok-cli -I vcd -i wires.vcd -P %s -A %.*s=%s", decoder,
                                       (int)strcspn(decoder, ":"), decoder, annotation);
    assert_int_equal(decoded->status, 0);
    GArray *words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (const char *next = decoded->out; (next = strstr(next, ": ")) != NULL; next++) {
        const uint32_t word = (uint32_t)g_ascii_strtoull(next + 2, NULL, 16);
        g_array_append_val(words, word);
    }
    return words;
}

/* Returns how many of the words that p2 got were not those that p1 sent. */
static uint32_t check_both_ways(const outcome *run, const char *decoder, const char *sent_name,
                                const char *got_name, uint32_t mask) {
    g_autoptr(GArray) sent = decode(decoder, sent_name);
    g_autoptr(GArray) got = decode(decoder, got_name);
    assert_int_equal(sent->len, TALKER_WORDS);
    assert_int_equal(got->len, TALKER_WORDS);
    uint32_t damaged = 0;
    for (uint32_t index = 0; index < TALKER_WORDS; index++) {
        assert_int_equal(g_array_index(sent, uint32_t, index), talker_word(1, index) & mask);
        assert_int_equal(g_array_index(got, uint32_t, index), word_got(run, 1, index));
        damaged += word_got(run, 1, index) != (talker_word(0, index) & mask);
    }
    return damaged;
}

static void the_spi_decoder_reads_normal_mode(UNUSED_STATE) {
    static const struct {
        const char *keys;
        const char *faults;
        uint32_t bits;
        uint32_t damaged;
    } cases[] = {
        {"START", "", 8, 0},
        {"B", "--latency 300us", 32, 0},
        {"B,SELECT", "--fault 'corrupt at=3 to=p2' --fault 'blank at=9 to=p2'", 32, 2},
    };
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        g_autofree char *flags = g_strconcat("--cable gb ", cases[index].faults, NULL);
        g_autoptr(outcome) run = talk(cases[index].keys, flags);
        g_autofree char *decoder = g_strdup_printf(
            "spi:clk=p2_SC:mosi=p2_SI:miso=p2_SO:cpol=1:cpha=1:wordsize=%u", cases[index].bits);
        assert_int_equal(check_both_ways(run, decoder, "miso-data", "mosi-data",
                                         UINT32_MAX >> (32 - cases[index].bits)),
                         cases[index].damaged);
    }
}

static void the_uart_decoder_reads_uart_mode(UNUSED_STATE) {
    g_autoptr(outcome) run = talk("L", "--cable uart --fault 'corrupt at=7 burst=2 to=p2'");
    assert_int_equal(
        check_both_ways(run, "uart:tx=p2_SO:rx=p2_SI:baudrate=115200", "tx-data", "rx-data", 0xFF),
        1);
}

static void the_uart_decoder_reads_each_slot_of_a_multi_player_round(UNUSED_STATE) {
    outcome_free(talk("R", "--players 4 --window 4f.."));
    g_autoptr(GArray) words = decode("uart:rx=SD:baudrate=115200:data_bits=16", "rx-data");
    assert_int_equal(words->len, 4 * TALKER_WORDS);
    for (uint32_t index = 0; index < words->len; index++) {
        assert_int_equal(g_array_index(words, uint32_t, index),
                         talker_word(index % 4 != 0, index / 4) & 0xFFFF);
    }
}

static void the_spi_decoder_reads_pins_that_the_game_moves_itself(UNUSED_STATE) {
    outcome_free(talk("DOWN", ""));
    g_autoptr(GArray) words = decode("spi:clk=p2_SC:mosi=p2_SI:cpol=1:cpha=1", "mosi-data");
    assert_int_equal(words->len, TALKER_WORDS);
    for (uint32_t index = 0; index < words->len; index++) {
        assert_int_equal(g_array_index(words, uint32_t, index), talker_word(0, index) & 0xFF);
    }
}

static void the_spi_decoder_reads_a_window_of_a_game_boy_match(UNUSED_STATE) {
    g_autoptr(outcome) run =
        shell("linksoak run $SOURCE/examples/clash/classic-gb.yaml --time 4s --window 3s..3.5s "
              "--trace wires.vcd --trace words.jsonl >/dev/null; "
              "echo \"[$(grep '\"transfer\"' words.jsonl | paste -sd,)]\"");
    const char *decoder = "spi:clk=SC:mosi=SO:miso=SI:cpol=1:cpha=1";
    g_autoptr(GArray) from_p1 = decode(decoder, "mosi-data");
    g_autoptr(GArray) from_p2 = decode(decoder, "miso-data");
    assert_in_range(from_p1->len, 25, 31);
    assert_int_equal(from_p1->len, json_object_array_length(run->json));
    for (uint32_t index = 0; index < 2 * from_p1->len; index++) {
        g_autofree char *pointer = g_strdup_printf("/%u/sent/%u/word", index / 2, index % 2);
        assert_int_equal(g_array_index(index % 2 == 0 ? from_p1 : from_p2, uint32_t, index / 2),
                         number_at(run, pointer));
    }
}

/* Each change as "time name level", in one order. */
#define CHANGES                                                                                    \
    "awk '/^.var/ { name[$4] = $5 } /^#/ { now = substr($0, 2) } "                                 \
    "/^[01]/ { print now, name[substr($0, 2)], substr($0, 1, 1) }' | sort"

static void gtkwave_reads_every_change_and_none_has_a_width_of_zero(UNUSED_STATE) {
    outcome_free(talk("R", "--players 4 --fault 'corrupt rate=50%'"));
    g_autoptr(outcome) ours = shell("<wires.vcd " CHANGES);
    g_autoptr(outcome) theirs =
        shell("vcd2fst wires.vcd wires.fst >&2 && fst2vcd wires.fst | " CHANGES);
    assert_contains(ours->out, " p4_SD 0\n");
    assert_contains(ours->out, " fault 1\n");
    assert_string_equal(ours->out, theirs->out);
    g_autoptr(outcome) twice = shell("<wires.vcd " CHANGES " | cut -d' ' -f1,2 | uniq -d");
    assert_string_equal(twice->out, "");
    g_autoptr(outcome) order = shell("grep '^#' wires.vcd | tr -d '#' | sort --check -nu");
    assert_int_equal(order->status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spi_decoder_reads_normal_mode),
        cmocka_unit_test(the_uart_decoder_reads_uart_mode),
        cmocka_unit_test(the_uart_decoder_reads_each_slot_of_a_multi_player_round),
        cmocka_unit_test(the_spi_decoder_reads_pins_that_the_game_moves_itself),
        cmocka_unit_test(the_spi_decoder_reads_a_window_of_a_game_boy_match),
        cmocka_unit_test(gtkwave_reads_every_change_and_none_has_a_width_of_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
