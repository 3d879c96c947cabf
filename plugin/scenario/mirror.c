/* MINE=COPIES is a sync for each player: that console keeps it in MINE, the others in a copy. */
#include "scenario/scenario.h"

#include <string.h>

/* NAME[] stands for an element for each player. */
static GStrv split_copies(const char *text, uint32_t players) {
    const char *brackets = strstr(text, "[]");
    if (brackets == NULL) {
        return g_strsplit(text, ",", -1);
    }
    GStrv copies = g_new0(char *, players + 1);
    for (uint32_t player = 0; player < players; player++) {
        copies[player] =
            g_strdup_printf("%.*s[%u%s", (int)(brackets - text), text, player, brackets + 1);
    }
    return copies;
}

static bool resolve(struct lsk_scenario *scenario, char *where, struct lsk_variable *variable,
                    GError **error) {
    if (!lsk_scenario_resolve(scenario, g_strstrip(where), LSK_MEMORY_OTHER_RAM, variable, error)) {
        return false;
    }
    lsk_scenario_notice_variable(scenario, variable);
    return true;
}

static void add_sync(struct lsk_scenario *scenario, uint32_t owner, struct lsk_variable sync,
                     const struct lsk_variable *copies, bool skips_own) {
    g_autoptr(GString) note = g_string_new(NULL);
    for (uint32_t player = 0; player < scenario->players; player++) {
        if (player != owner) {
            const struct lsk_variable *copy = &copies[owner - (skips_own && owner > player)];
            sync.places[player] = copy->places[player];
            g_string_append_printf(note, "%son p%u, in %s", note->len > 0 ? "; " : " (", player + 1,
                                   copy->where);
        }
    }
    sync.owner = owner;
    sync.mirrors =
        g_string_chunk_insert(scenario->checks.strings, g_string_append_c(note, ')')->str);
    g_array_append_val(scenario->checks.syncs, sync);
}

bool lsk_scenario_read_mirror(struct lsk_scenario *scenario, const char *text, GError **error) {
    g_auto(GStrv) sides = g_strsplit(text, "=", -1);
    g_auto(GStrv) names =
        split_copies(g_strv_length(sides) == 2 ? sides[1] : "", scenario->players);
    const uint32_t count = g_strv_length(names);
    if (count == 0 || scenario->players < 2 || count > scenario->players ||
        count + 1 < scenario->players) {
        return lsk_fail(
            error, "write MINE=YOURS, such as wParty=wEnemyParty. With more than two players, "
                   "list a copy for each of the others, or give an array by player: mine=seats[]");
    }
    struct lsk_variable mine;
    struct lsk_variable copies[LSK_MAX_PLAYERS] = {0};
    if (!resolve(scenario, sides[0], &mine, error)) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        if (!resolve(scenario, names[index], &copies[index], error)) {
            return false;
        }
        if (copies[index].places[0].size != mine.places[0].size) {
            return lsk_fail(error, "%s has %u bytes and %s has %u. Give both as NAME:BYTES",
                            mine.where, mine.places[0].size, names[index],
                            copies[index].places[0].size);
        }
    }
    for (uint32_t owner = 0; owner < scenario->players; owner++) {
        add_sync(scenario, owner, mine, copies, count < scenario->players);
    }
    return true;
}
