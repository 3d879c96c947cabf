/* The GBA's adapter. */
#ifndef LSK_MGBA_GBA_GBA_H
#define LSK_MGBA_GBA_GBA_H

#include "mgba/machine.h"

#include <mgba/internal/arm/arm.h>
#include <mgba/internal/gba/gba.h>
#include <mgba/internal/gba/io.h>

struct lsk_gba {
    struct lsk_console console;
    struct ARMCore *cpu;
    struct GBA *board;
    /* mGBA's own handlers. */
    struct ARMMemory memory;
    struct ARMInterruptHandler handlers;
    uint64_t events_ended; /* the tick at which the CPU last went on */
};

static inline struct lsk_gba *lsk_gba_of(const struct ARMCore *cpu) {
    return (struct lsk_gba *)cpu->components[LSK_COMPONENT_SLOT];
}

/* bus.c */
void lsk_gba_hook_bus(struct lsk_gba *gba);

/* events.c */
void lsk_gba_process_events(struct ARMCore *cpu);

#endif
