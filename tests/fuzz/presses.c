/* Key presses: one that is accepted is written and read back the same, and holds its keys for
 * exactly its frames. */
#include "fuzz.h"

#include "rig/inputs.h"

static void check_held(const struct lsk_press *press) {
    g_autoptr(GArray) presses = g_array_new(FALSE, FALSE, sizeof *press);
    g_array_append_vals(presses, press, 1);
    struct lsk_inputs *inputs = lsk_inputs_new(&(struct lsk_script){.presses = presses}, 1);
    const uint32_t end = press->frame + press->length;
    for (uint32_t player = 0; player < LSK_MAX_PLAYERS; player++) {
        const uint16_t keys = (press->players >> player & 1) != 0 ? press->keys : 0;
        g_assert_true(press->frame == 0 || lsk_inputs_keys(inputs, player, press->frame - 1) == 0);
        g_assert_cmpuint(lsk_inputs_keys(inputs, player, end - 1), ==, keys);
        g_assert_cmpuint(lsk_inputs_keys(inputs, player, end), ==, 0);
        g_assert_cmpuint(lsk_inputs_keys(inputs, player, press->frame), ==, keys);
    }
    lsk_inputs_free(inputs);
}

static void try_press(const char *text, enum lsk_platform platform, uint32_t players) {
    GError *error = NULL;
    struct lsk_press press;
    if (!fuzz_accepted(lsk_press_parse(text, platform, players, &press, &error), &error)) {
        return;
    }
    g_autofree char *written = lsk_press_format(&press);
    struct lsk_press again;
    g_assert_true(lsk_press_parse(written, platform, players, &again, NULL));
    g_assert_true(again.players == press.players && again.keys == press.keys &&
                  again.frame == press.frame && again.length == press.length);
    check_held(&press);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = fuzz_text(data, size);
    try_press(text, LSK_PLATFORM_GBA, LSK_MAX_PLAYERS);
    try_press(text, LSK_PLATFORM_GB, 2);
    return 0;
}
