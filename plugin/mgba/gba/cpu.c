/* Runs the ARM: in sprints, with mGBA's own instructions between them. */
#include "mgba/gba/gba.h"

void lsk_gba_run_to_events(struct lsk_gba *gba) {
    struct ARMCore *cpu = gba->cpu;
    while (cpu->cycles < cpu->nextEvent) {
        if (!lsk_gba_sprint(gba)) {
            gba->console.spin.watching = false;
            ARMRun(cpu);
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
