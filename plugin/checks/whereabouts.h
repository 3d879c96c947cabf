/* Where a console waits. A helper that only halts says nothing, so its caller stands for it. */
#ifndef LSK_CHECKS_WHEREABOUTS_H
#define LSK_CHECKS_WHEREABOUTS_H

#include "mgba/console.h"
#include "scenario/symbols/symbols.h"

struct lsk_whereabouts {
    struct lsk_address code;
    bool is_halted;
};

struct lsk_whereabouts lsk_console_whereabouts(const struct lsk_console *console,
                                               enum lsk_platform platform,
                                               struct lsk_symbols *symbols);

#endif
