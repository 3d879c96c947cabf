/* A console at the barrier may stand in mid-instruction, on its fiber. A visit is an event that
 * comes as soon as it is between two, where mGBA's structs hold all of its state. */
#ifndef LSK_MGBA_FRONTEND_VISIT_H
#define LSK_MGBA_FRONTEND_VISIT_H

#include "mgba/console.h"

struct lsk_errand {
    void (*perform)(void *context);
    void *context;
};

/* Repeats `advance`, which must let the console run, until `errand` has been performed on its
 * fiber. False if the console is, or goes, off. */
bool lsk_console_visit(struct lsk_console *console, struct lsk_errand errand,
                       struct lsk_errand advance);

/* Copies the port's registers to where mGBA keeps its own, for a save state. */
void lsk_console_show_port(const struct lsk_console *console);

#endif
