/* The Game Boy's adapter. */
#ifndef LSK_MGBA_GB_GB_H
#define LSK_MGBA_GB_GB_H

#include "mgba/machine.h"

#include <mgba/internal/gb/gb.h>
#include <mgba/internal/gb/io.h>
#include <mgba/internal/sm83/sm83.h>

struct lsk_gb {
    struct lsk_console console;
    struct SM83Core *cpu;
    struct GB *board;
    /* mGBA's own handlers. */
    struct SM83Memory memory;
    struct SM83InterruptHandler handlers;
    /* Where an interrupt came in at a watched address, so that its return is no second call. */
    uint16_t interrupted_pc;
    uint16_t interrupted_sp;
    bool watches_jumps;
    bool has_renderer;
    bool has_plain_cartridge; /* its mapper does not look at reads, or at work RAM */

    struct lsk_leap video_leap;
    uint32_t first_line;                   /* where that leap began */
    lsk_event_callback video_callbacks[4]; /* mGBA's, by the mode that they end */
    struct lsk_leap divider_leap;
    uint32_t divider_lands;
    uint32_t first_step; /* the divider and TIMA where that leap began */
    uint8_t first_count;
    uint64_t acknowledged_until; /* in ticks: a serial interrupt raised before then is lost */
};

static inline struct lsk_gb *lsk_gb_of(const struct SM83Core *cpu) {
    return (struct lsk_gb *)cpu->components[LSK_COMPONENT_SLOT];
}

/* bus.c */
void lsk_gb_hook_bus(struct lsk_gb *gb);
struct lsk_gb_divider lsk_gb_divider(const struct lsk_gb *gb);

/* cpu.c */
void lsk_gb_run(struct lsk_console *console);

/* sprint.c. True if it stopped after a jump backward, for a look at the loop. */
bool lsk_gb_sprint(struct lsk_gb *gb);

/* leaps.c. After events have run, starts what leaps it can. Returns the ticks to the next event. */
int32_t lsk_gb_leap(struct lsk_gb *gb);
/* `now` is the time, as mGBA counts it, up to which events have run. */
/* Makes LY right for a read of it, and stays in flight. */
void lsk_gb_show_line(struct lsk_gb *gb, uint32_t now);
void lsk_gb_land_video(struct lsk_gb *gb, uint32_t now);
void lsk_gb_land_divider(struct lsk_gb *gb, uint32_t now);

/* events.c */
void lsk_gb_halt(struct SM83Core *cpu);
void lsk_gb_process_events(struct SM83Core *cpu);

#endif
