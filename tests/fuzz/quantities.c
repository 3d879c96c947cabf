/* Times, ranges, chances, counts and players: what is accepted is written and read back the same.
 */
#include "fuzz.h"

#include "base/quantity.h"

static void check_time(lsk_time time, enum lsk_platform platform) {
    g_autofree char *written = lsk_format_time(time);
    lsk_time again = 0;
    g_assert_true(lsk_parse_time(written, platform, &again, NULL));
    g_assert_cmpuint(again, ==, time);
}

static void try_times(const char *text, enum lsk_platform platform) {
    GError *error = NULL;
    lsk_time low = 0;
    lsk_time high = 0;
    if (fuzz_accepted(lsk_parse_time_range(text, platform, &low, &high, &error), &error)) {
        g_assert_cmpuint(low, <=, high);
        check_time(low, platform);
        check_time(high, platform);
    }
}

static void try_chance(const char *text) {
    GError *error = NULL;
    lsk_chance chance = 0;
    lsk_chance again = 0;
    if (fuzz_accepted(lsk_parse_chance(text, &chance, &error), &error)) {
        g_autofree char *written = lsk_format_chance(chance);
        g_assert_true(lsk_parse_chance(written, &again, NULL));
        g_assert_cmpuint(again, ==, chance);
    }
}

static void try_count(const char *text) {
    GError *error = NULL;
    uint64_t count = 0;
    if (fuzz_accepted(lsk_parse_count(text, 1, UINT32_MAX, &count, &error), &error)) {
        g_assert_true(count >= 1 && count <= UINT32_MAX);
    }
}

static void try_players(const char *text, uint32_t players) {
    GError *error = NULL;
    uint8_t mask = 0;
    uint8_t again = 0;
    if (fuzz_accepted(lsk_parse_players(text, players, &mask, &error), &error)) {
        g_autofree char *written = lsk_format_players(mask);
        g_assert_true(lsk_parse_players(written, players, &again, NULL));
        g_assert_cmpuint(again, ==, mask);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = fuzz_text(data, size);
    try_times(text, LSK_PLATFORM_GBA);
    try_times(text, LSK_PLATFORM_GB);
    try_chance(text);
    try_count(text);
    try_players(text, 2);
    try_players(text, LSK_MAX_PLAYERS);
    return 0;
}
