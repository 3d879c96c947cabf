/* The GBA's adapter. */
#ifndef LSK_MGBA_GBA_GBA_H
#define LSK_MGBA_GBA_GBA_H

#include "mgba/machine.h"

#include <mgba/internal/arm/arm.h>
#include <mgba/internal/gba/gba.h>
#include <mgba/internal/gba/io.h>

/* What a sprint may read and write of one region of memory, and at what cost. */
struct lsk_window {
    uint8_t *bytes;
    uint32_t mask;     /* from an address to an offset */
    uint32_t sizes[2]; /* readable, writable */
    int8_t waits[3];   /* for 8 or 16 bits, for 32, and for 32 in sequence */
};

struct lsk_gba {
    struct lsk_console console;
    struct ARMCore *cpu;
    struct GBA *board;
    /* mGBA's own handlers. */
    struct ARMMemory memory;
    struct ARMInterruptHandler handlers;
    lsk_event_callback enter_interrupt;

    int32_t entry_cycles;
    bool has_no_program;   /* it waits for multiboot at each power-on */
    uint64_t events_ended; /* the tick at which the CPU last went on */
    bool has_renderer;
    struct lsk_window windows[256];

    struct lsk_leap video_leap;
    uint32_t first_line; /* where that leap began */
    bool first_line_matches;
    lsk_event_callback video_callbacks[2]; /* mGBA's, by whether the line is in its blank */
    struct lsk_leap timer_leaps[2];
    lsk_event_callback timer_callbacks[2];
};

static inline struct lsk_gba *lsk_gba_of(const struct ARMCore *cpu) {
    return (struct lsk_gba *)cpu->components[LSK_COMPONENT_SLOT];
}

/* bus.c */
void lsk_gba_hook_bus(struct lsk_gba *gba);

/* cpu.c */
/* Again whenever the wait states or the display mode change. */
void lsk_gba_open_windows(struct lsk_gba *gba);
void lsk_gba_run(struct lsk_console *console);
void lsk_gba_run_to_events(struct lsk_gba *gba);

/* leaps.c. After events have run, starts what leaps it can. Returns the ticks to the next event. */
int32_t lsk_gba_leap(struct lsk_gba *gba);
/* Makes VCOUNT right for a read of it alone, and stays in flight. */
void lsk_gba_show_line(struct lsk_gba *gba);
void lsk_gba_land_video(struct lsk_gba *gba);
void lsk_gba_land_timer(struct lsk_gba *gba, uint32_t index);
/* Whether video memory is as quick during a line as between lines. */
static inline bool lsk_gba_video_is_plain(const struct lsk_gba *gba) {
    const uint16_t control = gba->board->memory.io[REG_DISPCNT / 2];
    return GBARegisterDISPCNTGetMode(control) != 2 || !GBARegisterDISPCNTIsBg2Enable(control) ||
           !GBARegisterDISPCNTIsBg3Enable(control);
}

/* events.c */
void lsk_gba_enter_interrupt(struct mTiming *timing, void *board, uint32_t late);
void lsk_gba_process_events(struct ARMCore *cpu);

#endif
