/* What the user asked to have checked, with names resolved for each console. */
#ifndef LSK_SCENARIO_CHECKS_H
#define LSK_SCENARIO_CHECKS_H

#include "mgba/console.h"
#include "scenario/settings.h"
#include "scenario/symbols/symbols.h"

enum {
    LSK_MAX_SYNC_BYTES = 1 << 20,
};

/* A WHERE. Consoles with ROMs of their own may keep it in different places, of one size. */
struct lsk_variable {
    const char *where; /* as typed; NULL if not given */
    struct lsk_place places[LSK_MAX_PLAYERS];
};

/* A piece of Lua. */
struct lsk_snippet {
    const char *key;
    char *name; /* its file, or else the key */
    char *source;
    uint8_t players; /* who runs it */
    uint32_t index;  /* in the plan */
};

/* Of two that break in one frame, the first here is reported. */
enum lsk_condition_kind {
    LSK_CONDITION_ABORTED,
    LSK_CONDITION_ALWAYS,
    LSK_CONDITION_NEVER,
    LSK_CONDITION_REACH,
};

struct lsk_condition {
    enum lsk_condition_kind kind;
    const struct lsk_snippet *snippet;
};

struct lsk_check_plan {
    GPtrArray *symbol_tables;
    struct lsk_symbols *symbols[LSK_MAX_PLAYERS];
    struct lsk_variable tick;
    GArray *syncs; /* of struct lsk_variable */
    GArray *peeks;
    lsk_time timeout;
    GPtrArray *snippets; /* all that the scenario has */
    GArray *conditions;
};

void lsk_check_plan_clear(struct lsk_check_plan *plan);

/* snippets.c */

struct lsk_scenario;

/* Returns what follows a leading "p2:", or NULL on error. With no such prefix, it means all. */
const char *lsk_scenario_take_players(const struct lsk_scenario *scenario, const char *value,
                                      uint8_t *players, GError **error);
/* Each vets the Lua, and adds a copy to the plan. */
const struct lsk_snippet *lsk_scenario_add_snippet(struct lsk_scenario *scenario,
                                                   const struct lsk_snippet *model, GError **error);
const struct lsk_snippet *lsk_scenario_read_condition(struct lsk_scenario *scenario,
                                                      const struct lsk_setting *setting,
                                                      GError **error);
void lsk_snippet_free(struct lsk_snippet *snippet);
/* "never 'hp < 0'". The caller frees it. */
char *lsk_snippet_title(const struct lsk_snippet *snippet);

/* places.c */

/* Follows any pointers. False if one leads nowhere. */
bool lsk_place_locate(const struct lsk_place *place, const struct lsk_console *console,
                      enum lsk_platform platform, struct lsk_address *address);
/* A bit for each bit of the place that is not padding. The caller frees it. */
uint8_t *lsk_place_mask(const struct lsk_place *place);
/* The bits of one of a field's bytes that belong to it. */
uint8_t lsk_field_mask(const struct lsk_field *field, uint32_t byte);
bool lsk_masked_equal(const uint8_t *first, const uint8_t *second, const uint8_t *mask,
                      uint32_t size);
/* Follows any pointers. If one leads nowhere, gives zeros and returns false. */
bool lsk_place_read(const struct lsk_place *place, const struct lsk_console *console,
                    enum lsk_platform platform, uint8_t *bytes);

#endif
