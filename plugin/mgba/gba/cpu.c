/* Runs the ARM: in sprints, with mGBA's own instructions between them. */
#include "mgba/gba/sprint.h"

#include <mgba/internal/arm/isa-arm.h>
#include <mgba/internal/arm/isa-thumb.h>

static void open_window(struct lsk_gba *gba, uint32_t region, void *bytes, uint32_t size,
                        bool writable) {
    const struct GBAMemory *memory = &gba->board->memory;
    gba->windows[region] = (struct lsk_window){
        .bytes = bytes,
        .mask = region == REGION_WORKING_IRAM ? SIZE_WORKING_IRAM - 1 : OFFSET_MASK,
        .sizes = {size & ~3U, writable ? size : 0},
        .waits = {(int8_t)memory->waitstatesNonseq16[region],
                  (int8_t)memory->waitstatesNonseq32[region],
                  (int8_t)memory->waitstatesSeq32[region]},
    };
}

void lsk_gba_open_windows(struct lsk_gba *gba) {
    const struct GBA *board = gba->board;
    const bool plain_video = !gba->has_renderer && lsk_gba_video_is_plain(gba);
    open_window(gba, REGION_WORKING_RAM, board->memory.wram, SIZE_WORKING_RAM, true);
    open_window(gba, REGION_WORKING_IRAM, board->memory.iwram, SIZE_WORKING_IRAM, true);
    open_window(gba, REGION_VRAM, board->video.vram, plain_video ? SIZE_VRAM : 0, true);
    open_window(gba, REGION_CART0, board->memory.rom,
                (uint32_t)MIN(board->memory.romSize, OFFSET_MASK), false);
}

struct bus_result lsk_gba_use_bus(struct lsk_gba *gba, enum access access, uint32_t size,
                                  uint32_t address, uint32_t value) {
    struct ARMCore *cpu = gba->cpu;
    int cycles = 0;
    if (access != ACCESS_STORE && address - (BASE_IO | REG_IE) < 4) {
        value = read_bytes((const uint8_t *)gba->board->memory.io + (address & OFFSET_MASK), size);
        cycles = cpu->memory.stall(cpu, 2);
    } else if (access != ACCESS_STORE) {
        value = (size == 4   ? cpu->memory.load32
                 : size == 2 ? cpu->memory.load16
                             : cpu->memory.load8)(cpu, address, &cycles);
    } else if (size == 4) {
        cpu->memory.store32(cpu, address, (int32_t)value, &cycles);
    } else if (size == 2) {
        cpu->memory.store16(cpu, address, (int16_t)value, &cycles);
    } else {
        cpu->memory.store8(cpu, address, (int8_t)value, &cycles);
    }
    return (struct bus_result){value, cycles};
}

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
        } else if (step == STEP_DEFER) {
            console->spin.watching = false;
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
