/* Giving a core back to its owner. */
#ifndef LSK_MGBA_FRONTEND_RELEASE_H
#define LSK_MGBA_FRONTEND_RELEASE_H

#include "mgba/console.h"

/* Takes a console off a link that stands at its barrier, and leaves the core able to run alone once
 * it is detached: between two instructions, with the port's registers in its own I/O space. */
void lsk_console_release(struct lsk_console *console);

/* Leaves a place on the link with no console in it. */
void lsk_link_vacate(struct lsk_link *link, uint32_t player);

#endif
