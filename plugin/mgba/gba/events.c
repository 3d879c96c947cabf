/* Stands in for mGBA's event loop, and runs its events at the same instants. */
#include "mgba/gba/gba.h"

static bool is_stalled(const struct lsk_gba *gba) {
    return gba->cpu->halted != 0 || gba->board->cpuBlocked || lsk_console_is_hogged(&gba->console);
}

void lsk_gba_process_events(struct ARMCore *cpu) {
    struct lsk_gba *gba = lsk_gba_of(cpu);
    struct lsk_console *console = &gba->console;
    gba->board->bus = cpu->prefetch[1] | (cpu->cpsr.t ? cpu->prefetch[1] << 16 : 0);
    gba->board->dmaPC = 0;
    do {
        int32_t next =
            lsk_console_tick(console, lsk_console_permit(console, cpu->cycles, LSK_LANE_RUNNING));
        /* Entering an interrupt takes cycles, which pass before any sleep. */
        while (cpu->cycles == 0 && is_stalled(gba)) {
            const int32_t step = lsk_console_sleep_step(console, next);
            next = lsk_console_tick(console, lsk_console_permit(console, step, LSK_LANE_IDLE));
        }
        cpu->nextEvent = lsk_console_step_to(console, next, console->horizon);
    } while (cpu->cycles >= cpu->nextEvent || is_stalled(gba));
    gba->events_ended = console->ticks;
}
