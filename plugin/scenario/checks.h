/* What the user asked to have checked, with names resolved for each console. */
#ifndef LSK_SCENARIO_CHECKS_H
#define LSK_SCENARIO_CHECKS_H

#include "mgba/console.h"
#include "scenario/symbols/symbols.h"

enum {
    LSK_MAX_SYNC_BYTES = 1 << 20,
};

/* A WHERE. Consoles with ROMs of their own may keep it in different places, of one size. */
struct lsk_variable {
    const char *where; /* as typed; NULL if not given */
    struct lsk_place places[LSK_MAX_PLAYERS];
};

struct lsk_check_plan {
    GPtrArray *symbol_tables;
    struct lsk_symbols *symbols[LSK_MAX_PLAYERS];
    struct lsk_variable tick;
    GArray *syncs; /* of struct lsk_variable */
    GArray *peeks;
    lsk_time timeout;
};

void lsk_check_plan_clear(struct lsk_check_plan *plan);

/* Follows any pointers. If one leads nowhere, gives zeros and returns false. */
bool lsk_place_read(const struct lsk_place *place, const struct lsk_console *console,
                    enum lsk_platform platform, uint8_t *bytes);

#endif
