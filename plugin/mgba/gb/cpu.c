/* Runs the SM83: in sprints, with mGBA's own machine cycles between them. */
#include "mgba/gb/gb.h"

static bool may_sprint(const struct lsk_gb *gb) {
    const struct SM83Core *cpu = gb->cpu;
    /* OAM DMA takes the bus, and leaves mGBA fetching from nowhere until the next jump. */
    return gb->has_plain_cartridge && cpu->pc < GB_BASE_VRAM && !cpu->irqPending &&
           gb->board->memory.dmaRemaining == 0 && cpu->memory.activeMask != 0;
}

static void visit_loop(struct lsk_gb *gb) {
    const struct SM83Core *cpu = gb->cpu;
    const uint16_t state[] = {cpu->af, cpu->bc, cpu->de, cpu->hl, cpu->sp};
    lsk_spin_visit(&gb->console, cpu->pc, state, sizeof state);
}

static void step_in_mgba(struct lsk_gb *gb) {
    struct SM83Core *cpu = gb->cpu;
    /* Fetches do not pass our hooks, and these can see the video or the port. */
    if (cpu->pc >= GB_BASE_VRAM - 2 && cpu->pc < GB_BASE_HRAM &&
        (cpu->pc < GB_BASE_WORKING_RAM_BANK0 || cpu->pc >= GB_BASE_OAM - 2)) {
        lsk_gb_land_video(gb, (uint32_t)mTimingCurrentTime(gb->console.timing));
        lsk_gb_land_divider(gb, (uint32_t)mTimingCurrentTime(gb->console.timing));
    }
    do {
        SM83Tick(cpu);
    } while (cpu->executionState != SM83_CORE_FETCH);
}

void lsk_gb_run(struct lsk_console *console) {
    struct lsk_gb *gb = (struct lsk_gb *)console;
    struct SM83Core *cpu = gb->cpu;
    if (!console->short_cuts) {
        SM83Run(cpu);
        return;
    }
    while (cpu->cycles < cpu->nextEvent) {
        if (cpu->pc >= GB_BASE_HRAM && gb->board->memory.dmaRemaining != 0) {
            lsk_gb_wait_out_dma(gb);
        }
        if (cpu->executionState == SM83_CORE_FETCH && may_sprint(gb) && lsk_gb_venture(gb)) {
            visit_loop(gb);
        } else if (cpu->cycles < cpu->nextEvent) {
            step_in_mgba(gb);
        }
    }
    lsk_gb_process_events(cpu);
}
