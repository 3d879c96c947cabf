/* Runs the ARM: in sprints, with mGBA's own instructions between them. */
#include "mgba/gba/gba.h"

/* mGBA's SoftReset and RegisterRamReset, calls 0 and 1, clear memory with no store. */
static bool clears_memory(const struct ARMCore *cpu) {
    const uint32_t instruction = cpu->prefetch[0];
    return cpu->executionMode == MODE_THUMB ? (instruction & 0xFFFE) == 0xDF00
                                            : (instruction & 0x0FFE0000) == 0x0F000000;
}

void lsk_gba_run_to_events(struct lsk_gba *gba) {
    struct ARMCore *cpu = gba->cpu;
    while (cpu->cycles < cpu->nextEvent) {
        if (!lsk_gba_sprint(gba)) {
            const bool clears = clears_memory(cpu);
            gba->console.spin.watching = false;
            ARMRun(cpu);
            if (clears) {
                lsk_gba_forget_code(gba);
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
