#include "base/random.h"

#include <glib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t lsk_random(uint64_t seed, uint64_t stream, uint64_t index, uint64_t lane) {
    const uint64_t key[] = {GUINT64_TO_LE(seed), GUINT64_TO_LE(stream), GUINT64_TO_LE(index),
                            GUINT64_TO_LE(lane)};
    return XXH64(key, sizeof key, 0);
}

uint64_t lsk_random_below(uint64_t draw, uint64_t limit) {
    return (uint64_t)(__extension__(unsigned __int128) draw * limit >> 64);
}

uint64_t lsk_seed_from_text(const char *text) {
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &number, NULL)) {
        return number;
    }
    /* 48 bits, so that JSON readers with doubles keep it and its successors exact. */
    return XXH64(text, strlen(text), 0) >> 16;
}
