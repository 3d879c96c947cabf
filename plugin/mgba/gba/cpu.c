/* Runs the ARM: in sprints, with mGBA's own instructions between them. */
#include "mgba/gba/sprint.h"

#include <mgba/internal/arm/isa-arm.h>
#include <mgba/internal/arm/isa-thumb.h>

void lsk_gba_run_to_events(struct lsk_gba *gba) {
    struct ARMCore *cpu = gba->cpu;
    struct lsk_console *console = &gba->console;
    while (cpu->cycles < cpu->nextEvent) {
        const bool is_thumb = cpu->executionMode == MODE_THUMB;
        uint32_t deferred = 0;
        const enum step step =
            is_thumb ? lsk_gba_sprint_thumb(gba, &deferred) : lsk_gba_sprint_arm(gba, &deferred);
        if (step == STEP_LOOPED) {
            /* The status register follows r15. */
            lsk_spin_visit(console, (uint32_t)cpu->gprs[ARM_PC], cpu->gprs,
                           sizeof cpu->gprs + sizeof cpu->cpsr);
        } else if (step != STEP_DONE) {
            console->spin.watching &= step == STEP_DEFER_LOAD;
            if (is_thumb) {
                _thumbTable[deferred >> 6](cpu, deferred);
            } else {
                _armTable[bits(deferred, 20, 8) << 4 | bits(deferred, 4, 4)](cpu, deferred);
            }
        }
    }
}

void lsk_gba_run(struct lsk_console *console) {
    struct lsk_gba *gba = (struct lsk_gba *)console;
    if (console->short_cuts) {
        lsk_gba_run_to_events(gba);
        lsk_gba_process_events(gba->cpu);
    } else {
        ARMRunLoop(gba->cpu);
    }
}
