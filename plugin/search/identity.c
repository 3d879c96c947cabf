#include "search/identity.h"

#include <string.h>
#include <xxhash.h>

static const char *const NO_BEARING[] = {
    "seed", "seeds",  "jobs", "budget", "fail-fast", "shrink",  "shard",      "resume", "out",
    "json", "expect", "pack", "report", "peek",      "version", "rom-sha256", NULL,
};

static uint64_t hash_text(const char *text, size_t length, uint64_t seed) {
    return XXH3_64bits_withSeed(text, length, seed);
}

static uint64_t hash_value(const struct lsk_setting *setting, uint64_t seed) {
    const size_t prefix = lsk_players_prefix_length(setting->value);
    g_autofree char *contents = NULL;
    gsize size = 0;
    if ((setting->key->flags & LSK_KEY_PATH) != 0 &&
        g_file_get_contents(setting->value + prefix, &contents, &size, NULL)) {
        return hash_text(contents, size, hash_text(setting->value, prefix, seed));
    }
    return hash_text(setting->value, strlen(setting->value), seed);
}

uint64_t lsk_campaign_identity(const struct lsk_scenario *scenario) {
    /* The order of a key's values matters, and the order of the keys does not. */
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    uint64_t identity = hash_text(LSK_VERSION, strlen(LSK_VERSION), scenario->seed);
    for (guint index = 0; index < scenario->settings->entries->len; index++) {
        const struct lsk_setting *setting = g_ptr_array_index(scenario->settings->entries, index);
        const char *name = setting->key->name;
        if (!g_strv_contains(NO_BEARING, name)) {
            const gsize place = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name));
            g_hash_table_insert(counts, (gpointer)name, GSIZE_TO_POINTER(place + 1));
            identity += hash_value(setting, hash_text(name, strlen(name), place));
        }
    }
    return identity;
}
