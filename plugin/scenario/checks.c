#include "scenario/scenario.h"

#include "mgba/memory.h"

#include <string.h>

enum {
    DEFAULT_TIMEOUT_SECONDS = 5,
    LARGEST_TICK_BYTES = 8,
};

const struct lsk_key_group LSK_CHECK_KEYS = {
    "Checks (WHERE is a symbol, a member or 0xADDRESS:BYTES)",
    (const struct lsk_key_spec[]){
        {.name = "tick",
         .argument = "WHERE",
         .help = "the counter that the game's step writes last"},
        {"sync", "WHERE", "state that must be equal at equal ticks", LSK_KEY_REPEATS, NULL, NULL},
        {.name = "timeout", .argument = "5s", .help = "a tick that stands this long is a hang"},
        {"always", "LUA", "true on each console in every frame", LSK_KEY_REPEATS, NULL, NULL},
        {"never", "LUA", "false on each console in every frame", LSK_KEY_REPEATS, NULL, NULL},
        {"reach", "LUA", "true on each console in some frame", LSK_KEY_REPEATS, NULL, NULL},
        {"aborted", "LUA", "true when the game has given up cleanly", LSK_KEY_REPEATS, NULL, NULL},
        {"labels", "FILE.lua", "names the words in traces and reports", LSK_KEY_PATH, NULL, NULL},
        {"peek", "WHERE", "print it at the end", LSK_KEY_REPEATS, NULL, NULL},
        {"symbols", "FILE", "one for each ROM (those beside it)", LSK_KEY_REPEATS | LSK_KEY_PATH,
         NULL, NULL},
        {0},
    },
};

static bool read_symbols(struct lsk_scenario *scenario, GError **error) {
    struct lsk_check_plan *plan = &scenario->checks;
    guint at = 0;
    for (guint index = 0; index < scenario->roms->len; index++) {
        const struct lsk_rom *rom = g_ptr_array_index(scenario->roms, index);
        const struct lsk_setting *setting = lsk_settings_next(scenario->settings, "symbols", &at);
        struct lsk_symbols *symbols = lsk_symbols_open(
            rom->path, setting != NULL ? setting->value : NULL, rom->platform, error);
        if (symbols == NULL) {
            return setting != NULL && lsk_setting_blame(setting, error);
        }
        g_ptr_array_add(plan->symbol_tables, symbols);
    }
    for (uint32_t player = 0; player < scenario->players; player++) {
        plan->symbols[player] =
            g_ptr_array_index(plan->symbol_tables, player % scenario->roms->len);
    }
    const struct lsk_setting *extra = lsk_settings_next(scenario->settings, "symbols", &at);
    return extra == NULL || lsk_fail(error, "%s: give one symbol file for each ROM", extra->origin);
}

/* Memory that cannot differ would make a check that cannot fail. */
static bool check_place(const struct lsk_scenario *scenario, const char *where,
                        const struct lsk_place *place, enum lsk_memory_kind least, GError **error) {
    if (place->size == 0 || place->size > LSK_MAX_SYNC_BYTES) {
        return lsk_fail(error, "%s has %u bytes: give from 1 to %d, as %s:BYTES", where,
                        place->size, LSK_MAX_SYNC_BYTES, where);
    }
    const enum lsk_memory_kind kind =
        lsk_memory_kind(scenario->platform, place->address.offset, place->size);
    return place->indirections > 0 || kind >= least ||
           lsk_fail(error, "%s (%u bytes at 0x%X) is not all in the %s's %s. Check the address",
                    where, place->size, place->address.offset,
                    lsk_platform_name(scenario->platform),
                    least == LSK_MEMORY_ROM ? "memory" : "RAM");
}

static bool resolve(const struct lsk_scenario *scenario, const struct lsk_setting *setting,
                    enum lsk_memory_kind least, struct lsk_variable *variable, GError **error) {
    *variable = (struct lsk_variable){.where = setting->value};
    for (uint32_t player = 0; player < scenario->players; player++) {
        struct lsk_place *place = &variable->places[player];
        if (!lsk_symbols_resolve(scenario->checks.symbols[player], setting->value, place, error) ||
            !check_place(scenario, setting->value, place, least, error)) {
            return lsk_setting_blame(setting, error);
        }
        if (place->size != variable->places[0].size) {
            return lsk_fail(
                error, "%s: %s has %u bytes on p1 and %u on p%u. Name a part that they share",
                setting->origin, setting->value, variable->places[0].size, place->size, player + 1);
        }
    }
    return true;
}

static bool read_variables(const struct lsk_scenario *scenario, const char *name,
                           enum lsk_memory_kind least, GArray *variables, GError **error) {
    const struct lsk_setting *setting = NULL;
    for (guint at = 0; (setting = lsk_settings_next(scenario->settings, name, &at)) != NULL;) {
        struct lsk_variable variable;
        if (!resolve(scenario, setting, least, &variable, error)) {
            return false;
        }
        g_array_append_val(variables, variable);
    }
    return true;
}

static bool read_tick(struct lsk_scenario *scenario, GError **error) {
    const struct lsk_setting *setting = lsk_settings_get(scenario->settings, "tick");
    const struct lsk_setting *sync = lsk_settings_get(scenario->settings, "sync");
    if (setting == NULL) {
        return sync == NULL ||
               lsk_fail(error,
                        "%s: state is compared at equal ticks. Name the game's step counter "
                        "with tick",
                        sync->origin);
    }
    if (!resolve(scenario, setting, LSK_MEMORY_OTHER_RAM, &scenario->checks.tick, error)) {
        return false;
    }
    const struct lsk_place *place = &scenario->checks.tick.places[0];
    return (place->size <= LARGEST_TICK_BYTES && place->indirections == 0) ||
           lsk_fail(error,
                    "%s: a tick is a counter of 1 to %d bytes at a fixed address, and %s is not",
                    setting->origin, LARGEST_TICK_BYTES, setting->value);
}

static bool read_conditions(struct lsk_scenario *scenario, GError **error) {
    static const char *const keys[] = {"aborted", "always", "never", "reach"};
    for (uint32_t kind = 0; kind < G_N_ELEMENTS(keys); kind++) {
        const struct lsk_setting *setting = NULL;
        for (guint at = 0;
             (setting = lsk_settings_next(scenario->settings, keys[kind], &at)) != NULL;) {
            const struct lsk_condition condition = {
                kind, lsk_scenario_read_condition(scenario, setting, error)};
            if (condition.snippet == NULL) {
                return false;
            }
            g_array_append_val(scenario->checks.conditions, condition);
        }
    }
    return true;
}

bool lsk_scenario_read_checks(struct lsk_scenario *scenario, GError **error) {
    struct lsk_check_plan *plan = &scenario->checks;
    plan->symbol_tables = g_ptr_array_new_with_free_func((GDestroyNotify)lsk_symbols_free);
    plan->syncs = g_array_new(FALSE, FALSE, sizeof(struct lsk_variable));
    plan->peeks = g_array_new(FALSE, FALSE, sizeof(struct lsk_variable));
    plan->snippets = g_ptr_array_new_with_free_func((GDestroyNotify)lsk_snippet_free);
    plan->conditions = g_array_new(FALSE, FALSE, sizeof(struct lsk_condition));
    plan->timeout = (lsk_time)DEFAULT_TIMEOUT_SECONDS * LSK_CLOCKS_PER_SECOND;
    return read_symbols(scenario, error) && read_tick(scenario, error) &&
           read_variables(scenario, "sync", LSK_MEMORY_OTHER_RAM, plan->syncs, error) &&
           read_variables(scenario, "peek", LSK_MEMORY_ROM, plan->peeks, error) &&
           read_conditions(scenario, error) &&
           lsk_scenario_read_time(scenario, "timeout", &plan->timeout, error);
}

void lsk_check_plan_clear(struct lsk_check_plan *plan) {
    g_clear_pointer(&plan->symbol_tables, g_ptr_array_unref);
    g_clear_pointer(&plan->syncs, g_array_unref);
    g_clear_pointer(&plan->peeks, g_array_unref);
    g_clear_pointer(&plan->snippets, g_ptr_array_unref);
    g_clear_pointer(&plan->conditions, g_array_unref);
}
