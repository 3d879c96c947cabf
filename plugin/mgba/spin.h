/* Skips the turns of a loop that waits, exactly.
 *
 * If the CPU comes back to a loop's head with the same registers, having changed no memory and read
 * nothing that moves between events, then every turn up to the next event is the same as that one,
 * and only the clock needs to move. */
#ifndef LSK_MGBA_SPIN_H
#define LSK_MGBA_SPIN_H

#include "base/platform.h"

#include <stdbool.h>
#include <stddef.h>

struct lsk_console;

enum {
    LSK_SPIN_STATE_BYTES = 72,
};

struct lsk_spin {
    uint64_t probe_at; /* the tick from which a backward jump is worth a visit */
    uint32_t patience; /* how long to leave the CPU alone after a loop that did real work */

    /* The turn under watch. Whoever changes memory or reads a moving value ends it. */
    bool watching;
    uint32_t head;
    uint32_t other_jumps;
    uint64_t since;
    uint8_t state[LSK_SPIN_STATE_BYTES];
    uint64_t steady_until; /* a tick, for a value that is worked out from the clock */
    bool reads_port;
    lsk_time port_steady_until;
    uint64_t port_changes; /* the link's count at the first such read */
};

/* Call it after a backward jump, at or after `probe_at`. May move the CPU's cycles on. */
void lsk_spin_visit(struct lsk_console *console, uint32_t head, const void *state, size_t size);

void lsk_spin_note_port_read(struct lsk_console *console, uint32_t address);

#endif
