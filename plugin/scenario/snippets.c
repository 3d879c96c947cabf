/* The Lua that a scenario holds. */
#include "lua/game.h"
#include "scenario/scenario.h"

enum {
    MOST_SNIPPETS = 1000,
    LONGEST_TITLE = 200,
};

void lsk_snippet_free(struct lsk_snippet *snippet) {
    g_free(snippet->name);
    g_free(snippet->source);
    g_free(snippet);
}

char *lsk_snippet_title(const struct lsk_snippet *snippet) {
    if (strcmp(snippet->name, snippet->key) != 0) {
        return g_strdup_printf("%s %s", snippet->key, snippet->name);
    }
    g_autofree char *text = g_strstrip(g_strndup(snippet->source, LONGEST_TITLE));
    return g_strdup_printf("%s '%s%s'", snippet->key, g_strdelimit(text, "\r\n", ' '),
                           strlen(snippet->source) > LONGEST_TITLE ? "..." : "");
}

/* Consoles that share a ROM share its names, so one of them speaks for the rest. */
static bool vet(const struct lsk_scenario *scenario, const struct lsk_snippet *snippet,
                GError **error) {
    const struct lsk_lua_world world = {.platform = scenario->platform,
                                        .players = scenario->players,
                                        .symbols = scenario->checks.symbols};
    bool sound = true;
    for (uint32_t player = 0; sound && player < scenario->players; player++) {
        if (lsk_has_player(snippet->players, player)) {
            struct lsk_lua_game *game = lsk_lua_game_new(&world, player);
            sound = lsk_lua_vet(game, snippet->name, snippet->source, error);
            lsk_lua_game_free(game);
            if (scenario->roms->len == 1) {
                break;
            }
        }
    }
    return sound;
}

const struct lsk_snippet *lsk_scenario_add_snippet(struct lsk_scenario *scenario,
                                                   const struct lsk_snippet *model,
                                                   GError **error) {
    GPtrArray *snippets = scenario->checks.snippets;
    if (snippets->len == MOST_SNIPPETS || strlen(model->source) > LSK_LUA_SOURCE_BYTES) {
        lsk_fail(error, "a scenario holds up to %d pieces of Lua, of up to 1 MiB each",
                 MOST_SNIPPETS);
        return NULL;
    }
    if (model->source[strspn(model->source, " \t\r\n")] == '\0') {
        lsk_fail(error, "it is empty. Write Lua, such as 'game.round > 1'");
        return NULL;
    }
    struct lsk_snippet *snippet = g_memdup2(model, sizeof *model);
    snippet->name = g_strdup(model->name != NULL ? model->name : model->key);
    snippet->source = g_strdup(model->source);
    snippet->index = snippets->len;
    g_ptr_array_add(snippets, snippet);
    return vet(scenario, snippet, error) ? snippet : NULL;
}

const struct lsk_snippet *lsk_scenario_read_condition(struct lsk_scenario *scenario,
                                                      const struct lsk_setting *setting,
                                                      GError **error) {
    struct lsk_snippet model = {.key = setting->key->name};
    model.source =
        (char *)lsk_scenario_take_players(scenario, setting->value, &model.players, error);
    const struct lsk_snippet *snippet =
        model.source != NULL ? lsk_scenario_add_snippet(scenario, &model, error) : NULL;
    if (snippet == NULL) {
        lsk_setting_blame(setting, error);
    }
    return snippet;
}
