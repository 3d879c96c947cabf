/* The keys that say what is checked, and the names in them. */
#include "scenario/scenario.h"

#include "base/hazard.h"

#include <string.h>

enum {
    DEFAULT_TIMEOUT_SECONDS = 5,
    LARGEST_TICK_BYTES = 8,
    LARGEST_UNTYPED_TICK_BYTES = 4,
};

const struct lsk_key_group LSK_CHECK_KEYS = {
    "Checks (WHERE is a symbol, a member or 0xADDRESS:BYTES)",
    (const struct lsk_key_spec[]){
        {.name = "tick",
         .argument = "WHERE",
         .help = "the counter that the game's step writes last, or a function"},
        {"sync", "WHERE", "state that must be equal at equal ticks", LSK_KEY_REPEATS, NULL, NULL},
        {"mirror", "MINE=YOURS", "state that the peer keeps under another name", LSK_KEY_REPEATS,
         NULL, NULL},
        {"ignore", "WHERE", "a part of that state that may differ", LSK_KEY_REPEATS, NULL, NULL},
        {.name = "sync-while",
         .argument = "LUA",
         .help = "compare only the ticks at which it holds"},
        {.name = "timeout", .argument = "5s", .help = "a tick that stands this long is a hang"},
        {"always", "LUA", "true on each console in every frame", LSK_KEY_REPEATS, NULL, NULL},
        {"never", "LUA", "false on each console in every frame", LSK_KEY_REPEATS, NULL, NULL},
        {"reach", "LUA", "true on each console in some frame", LSK_KEY_REPEATS, NULL, NULL},
        {"aborted", "LUA", "true when the game has given up cleanly", LSK_KEY_REPEATS, NULL, NULL},
        {.name = "send",
         .argument = "FUNCTION[,VALUE]",
         .help = "what it is given, the peer must..."},
        {.name = "receive",
         .argument = "FUNCTION[,VALUE]",
         .help = "...get from this, once and in order"},
        {"no-message", "N", "a value that stands for no message", LSK_KEY_REPEATS, NULL, NULL},
        {"fail-on", "HAZARD", "make a hazard, or all, a violation", LSK_KEY_REPEATS, NULL, NULL},
        {.name = "faults-after",
         .argument = "LUA",
         .help = "no faults until it has held on each console"},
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
        const char *path = setting != NULL ? setting->value : NULL;
        struct lsk_symbols *symbols = lsk_symbols_open(rom, path, error);
        if (symbols == NULL) {
            return setting != NULL && lsk_setting_blame(setting, error);
        }
        g_ptr_array_add(plan->symbol_tables, symbols);
        lsk_symbols_notice(symbols, rom, path, scenario->notices);
    }
    for (uint32_t player = 0; player < scenario->players; player++) {
        plan->symbols[player] =
            g_ptr_array_index(plan->symbol_tables, player % MAX(scenario->roms->len, 1));
    }
    const struct lsk_setting *extra = lsk_settings_next(scenario->settings, "symbols", &at);
    return extra == NULL || lsk_fail(error, "%s: give one symbol file for each ROM", extra->origin);
}

/* Memory that cannot differ would make a check that cannot fail. */
static bool check_place(const struct lsk_scenario *scenario, const char *where,
                        const struct lsk_place *place, enum lsk_memory_kind least, GError **error) {
    if (place->size == 0 || place->size > LSK_MAX_PLACE_BYTES) {
        return lsk_fail(error, "%s has %u bytes: give from 1 to %d, as %s:BYTES", where,
                        place->size, LSK_MAX_PLACE_BYTES, where);
    }
    const enum lsk_memory_kind kind =
        lsk_memory_kind(scenario->platform, place->address.offset, place->size);
    return place->indirections > 0 || kind >= least ||
           lsk_fail(error, "%s (%u bytes at 0x%X) is not all in the %s's %s. Check the address",
                    where, place->size, place->address.offset,
                    lsk_platform_name(scenario->platform),
                    least == LSK_MEMORY_ROM ? "memory" : "RAM");
}

bool lsk_scenario_resolve(struct lsk_scenario *scenario, const char *where,
                          enum lsk_memory_kind least, struct lsk_variable *variable,
                          GError **error) {
    /* Only a C++ template has a comma in its name. */
    if (strchr(where, ',') != NULL && strchr(where, '<') == NULL) {
        return lsk_fail(error,
                        "'%s' is more than one name. In a file, write a list: [%s]. On the command "
                        "line, repeat the flag",
                        where, where);
    }
    *variable =
        (struct lsk_variable){.where = g_string_chunk_insert(scenario->checks.strings, where)};
    for (uint32_t player = 0; player < scenario->players; player++) {
        struct lsk_place *place = &variable->places[player];
        if (!lsk_symbols_resolve(scenario->checks.symbols[player], where, place, error) ||
            !check_place(scenario, where, place, least, error)) {
            return false;
        }
        if (place->size != variable->places[0].size && !place->is_function) {
            return lsk_fail(error,
                            "%s has %u bytes on p1 and %u on p%u. Name a part that they share",
                            where, variable->places[0].size, place->size, player + 1);
        }
    }
    return true;
}

void lsk_scenario_notice_variable(struct lsk_scenario *scenario,
                                  const struct lsk_variable *variable) {
    char *notice = lsk_place_notice(&variable->places[0], variable->where);
    if (notice != NULL) {
        g_ptr_array_add(scenario->notices, notice);
    }
}

bool lsk_variable_is_code(const struct lsk_scenario *scenario,
                          const struct lsk_variable *variable) {
    const struct lsk_place *place = &variable->places[0];
    return place->is_function ||
           (place->symbol == NULL && place->type == NULL && place->indirections == 0 &&
            lsk_memory_kind(scenario->platform, place->address.offset, 1) == LSK_MEMORY_ROM);
}

static bool read_sync(struct lsk_scenario *scenario, const char *where, GError **error) {
    struct lsk_variable variable;
    if (!lsk_scenario_resolve(scenario, where, LSK_MEMORY_OTHER_RAM, &variable, error)) {
        return false;
    }
    lsk_scenario_notice_variable(scenario, &variable);
    g_array_append_val(scenario->checks.syncs, variable);
    return true;
}

static bool read_peek(struct lsk_scenario *scenario, const char *where, GError **error) {
    struct lsk_variable variable;
    if (!lsk_scenario_resolve(scenario, where, LSK_MEMORY_ROM, &variable, error)) {
        return false;
    }
    g_array_append_val(scenario->checks.peeks, variable);
    return true;
}

static bool read_tick(struct lsk_scenario *scenario, const char *where, GError **error) {
    struct lsk_check_plan *plan = &scenario->checks;
    const struct lsk_place *place = &plan->tick.places[0];
    if (!lsk_scenario_resolve(scenario, where, LSK_MEMORY_ROM, &plan->tick, error)) {
        return false;
    }
    lsk_scenario_notice_variable(scenario, &plan->tick);
    if (place->is_function) {
        return true;
    }
    if (place->size_is_guessed && place->size > LARGEST_UNTYPED_TICK_BYTES) {
        return lsk_fail(error, "the labels leave the size of %s in doubt. Write %s:BYTES", where,
                        where);
    }
    return check_place(scenario, where, place, LSK_MEMORY_OTHER_RAM, error) &&
           ((place->size <= LARGEST_TICK_BYTES && place->indirections == 0) ||
            lsk_fail(error,
                     "a tick is a function, or a counter of 1 to %d bytes at a fixed address, and "
                     "%s is not",
                     LARGEST_TICK_BYTES, where));
}

static bool require_tick(const struct lsk_scenario *scenario, GError **error) {
    static const char *const keys[] = {"sync", "mirror", "sync-while"};
    for (size_t index = 0; index < G_N_ELEMENTS(keys); index++) {
        const struct lsk_setting *setting = lsk_settings_get(scenario->settings, keys[index]);
        if (setting != NULL && scenario->checks.tick.where == NULL) {
            return lsk_fail(error,
                            "%s: state is compared at equal ticks. Name the game's step counter "
                            "with tick",
                            setting->origin);
        }
    }
    return true;
}

static bool read_fatal_hazard(struct lsk_scenario *scenario, const char *name, GError **error) {
    const char *choices[LSK_HAZARD_KIND_COUNT + 2] = {[LSK_HAZARD_KIND_COUNT] = "all"};
    for (uint32_t kind = 0; kind < LSK_HAZARD_KIND_COUNT; kind++) {
        choices[kind] = LSK_HAZARD_TRAITS[kind].name;
    }
    uint32_t kind = 0;
    if (!lsk_setting_choose(name, choices, &kind, error)) {
        return false;
    }
    scenario->checks.fatal_hazards |= kind == LSK_HAZARD_KIND_COUNT ? UINT32_MAX : 1U << kind;
    return true;
}

static bool read_gate(struct lsk_scenario *scenario, const char *key,
                      const struct lsk_snippet **gate, GError **error) {
    const struct lsk_setting *setting = lsk_settings_get(scenario->settings, key);
    if (setting != NULL) {
        *gate = lsk_scenario_read_condition(scenario, setting, error);
    }
    return setting == NULL || *gate != NULL;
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
    plan->asked_length = scenario->length;
    plan->strings = g_string_chunk_new(LSK_MAX_WHERE_LENGTH);
    plan->steps = g_array_new(FALSE, FALSE, sizeof(struct lsk_step));
    plan->delivery.blanks = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return read_symbols(scenario, error) &&
           lsk_scenario_read_each(scenario, "tick", read_tick, error) &&
           require_tick(scenario, error) &&
           lsk_scenario_read_each(scenario, "sync", read_sync, error) &&
           lsk_scenario_read_state(scenario, error) &&
           lsk_scenario_read_each(scenario, "peek", read_peek, error) &&
           lsk_scenario_read_each(scenario, "fail-on", read_fatal_hazard, error) &&
           lsk_scenario_read_delivery(scenario, error) &&
           read_gate(scenario, "sync-while", &plan->sync_while, error) &&
           read_gate(scenario, "faults-after", &plan->faults_after, error) &&
           read_conditions(scenario, error) &&
           lsk_scenario_read_time(scenario, "timeout", &plan->timeout, error);
}

void lsk_check_plan_clear(struct lsk_check_plan *plan) {
    g_clear_pointer(&plan->symbol_tables, g_ptr_array_unref);
    g_clear_pointer(&plan->syncs, g_array_unref);
    g_clear_pointer(&plan->peeks, g_array_unref);
    g_clear_pointer(&plan->snippets, g_ptr_array_unref);
    g_clear_pointer(&plan->conditions, g_array_unref);
    g_clear_pointer(&plan->steps, g_array_unref);
    g_clear_pointer(&plan->delivery.blanks, g_array_unref);
    g_clear_pointer(&plan->strings, g_string_chunk_free);
    g_clear_pointer(&plan->mask, g_free);
}
