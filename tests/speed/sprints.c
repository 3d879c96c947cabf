/* A sprint and mGBA's own interpreter agree on random instructions in random states. */
#include "support.h"

#include "mgba/core.h"
#include "mgba/gb/gb.h"
#include "mgba/gba/gba.h"

enum {
    ROM_BYTES = 0x8000,
    ROUNDS = 1000000,
    FAR = 1 << 20,
};

/* The same ROM of random bytes in two cores, of which the first is ours. */
struct pair {
    GRand *random;
    struct lsk_rom rom;
    struct mCore *cores[2];
    struct lsk_link *link;
    struct lsk_console *console;
};

static void fill(GRand *random, void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++) {
        ((uint8_t *)bytes)[index] = (uint8_t)g_rand_int(random);
    }
}

static void begin(struct pair *pair, enum lsk_platform platform) {
    static const uint8_t gb_header[0x50] = {[4] = 0xCE, 0xED, 0x66, 0x66};
    pair->random = g_rand_new_with_seed(1);
    uint8_t *bytes = g_malloc(ROM_BYTES);
    fill(pair->random, bytes, ROM_BYTES);
    if (platform == LSK_PLATFORM_GB) {
        memcpy(bytes + 0x100, gb_header, sizeof gb_header);
    } else {
        memset(bytes, 0, 0x400);
    }
    pair->rom = (struct lsk_rom){.platform = platform, .bytes = g_bytes_new_take(bytes, ROM_BYTES)};
    for (size_t index = 0; index < 2; index++) {
        pair->cores[index] = lsk_core_new(&(struct lsk_loadout){.rom = &pair->rom});
        pair->cores[index]->reset(pair->cores[index]);
    }
    pair->link = lsk_link_new(&(struct lsk_link_options){.players = 1});
    pair->console =
        lsk_console_attach(pair->cores[0], pair->link, 0, &(struct lsk_console_options){0});
    pair->console->spin.probe_at = FAR;
}

static void end(struct pair *pair) {
    lsk_console_detach(pair->console);
    lsk_link_free(pair->link);
    lsk_core_free(pair->cores[0]);
    lsk_core_free(pair->cores[1]);
    g_bytes_unref(pair->rom.bytes);
    g_rand_free(pair->random);
}

/* Mostly addresses and edge cases, which random words seldom are. */
static uint32_t arm_value(GRand *random) {
    static const uint32_t bases[] = {0x02000000, 0x0203FF00, 0x03000000, 0x03007F00, 0x06000000,
                                     0x06017F00, 0x08000400, 0x08007F00, 0x7FFFFF00, 0xFFFFFF00};
    const uint32_t word = g_rand_int(random);
    const uint32_t kind = (uint32_t)g_rand_int_range(random, 0, G_N_ELEMENTS(bases) + 4);
    if (kind < G_N_ELEMENTS(bases)) {
        return bases[kind] + (word & (word >> 30 == 0 ? 0x1FF : 0x1FC));
    }
    return kind % 2 == 0 ? word % 40 : word >> word % 32;
}

static void prepare_arm(struct mCore *core, const uint32_t *words, bool thumb) {
    struct ARMCore *cpu = core->cpu;
    struct GBA *board = core->board;
    ARMSetPrivilegeMode(cpu, MODE_SYSTEM);
    memcpy(cpu->gprs, words, sizeof cpu->gprs);
    cpu->cpsr.packed = (int32_t)((words[16] & 0xF0000000) | MODE_SYSTEM | (thumb ? 0x20 : 0));
    cpu->executionMode = thumb ? MODE_THUMB : MODE_ARM;
    GBAAdjustWaitstates(board, words[16] & 0x5FFF);
    const uint32_t pc = (words[17] % 2 == 0 ? 0x08001000 : 0x03001000) + (words[17] & 0xFE);
    cpu->gprs[ARM_PC] = (int32_t)(pc & (thumb ? ~1U : ~3U));
    cpu->memory.setActiveRegion(cpu, pc);
    board->memory.lastPrefetchedPc = pc + (words[17] >> 8 & 0x1E);
    cpu->prefetch[0] = thumb ? words[18] & 0xFFFF : words[18];
    cpu->cycles = 0;
    cpu->prefetch[1] = 0;
    cpu->nextEvent = 1;
}

static void check_arm(bool thumb) {
    struct pair pair;
    begin(&pair, LSK_PLATFORM_GBA);
    struct lsk_gba *gba = (struct lsk_gba *)pair.console;
    struct ARMCore *ours = gba->cpu;
    struct ARMCore *theirs = pair.cores[1]->cpu;
    const struct GBA *their_board = pair.cores[1]->board;
    ours->irqh.hitIllegal = gba->handlers.hitIllegal;
    ours->irqh.hitStub = gba->handlers.hitStub;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t words[19];
        for (size_t index = 0; index < G_N_ELEMENTS(words); index++) {
            words[index] = index < 16 ? arm_value(pair.random) : g_rand_int(pair.random);
        }
        words[18] = round % 4 != 0 ? 0xE0000000 | (words[18] & 0x0FFFFFFF) : words[18];
        const bool is_swi =
            thumb ? (words[18] >> 8 & 0xFF) == 0xDF : (words[18] >> 24 & 0xF) == 0xF;
        if (is_swi) {
            continue;
        }
        prepare_arm(pair.cores[0], words, thumb);
        prepare_arm(pair.cores[1], words, thumb);
        lsk_gba_open_windows(gba);
        /* The prefetcher can give back all that an instruction takes. */
        while (theirs->cycles < theirs->nextEvent) {
            ARMRun(theirs);
        }
        lsk_gba_run_to_events(gba);
        if (memcmp(ours->gprs, theirs->gprs, sizeof ours->gprs) != 0 ||
            ours->cpsr.packed != theirs->cpsr.packed || ours->cycles != theirs->cycles ||
            memcmp(ours->prefetch, theirs->prefetch, sizeof ours->prefetch) != 0 ||
            gba->board->memory.lastPrefetchedPc != their_board->memory.lastPrefetchedPc) {
            fail_msg("round %u: %08X took %d cycles and %d in mGBA", round, words[18], ours->cycles,
                     theirs->cycles);
        }
    }
    assert_memory_equal(gba->board->memory.wram, their_board->memory.wram, SIZE_WORKING_RAM);
    assert_memory_equal(gba->board->memory.iwram, their_board->memory.iwram, SIZE_WORKING_IRAM);
    assert_memory_equal(gba->board->video.vram, their_board->video.vram, SIZE_VRAM);
    end(&pair);
}

static void thumb_agrees(UNUSED_STATE) {
    check_arm(true);
}

static void arm_agrees(UNUSED_STATE) {
    check_arm(false);
}

static void prepare_sm83(struct SM83Core *cpu, const uint16_t *words) {
    cpu->af = words[0];
    cpu->f.packed &= 0xF0;
    cpu->bc = words[1];
    cpu->de = words[2];
    cpu->hl = words[3];
    cpu->sp = words[4];
    cpu->pc = words[5] % ROM_BYTES;
    cpu->memory.setActiveRegion(cpu, cpu->pc);
    cpu->cycles = 0;
}

static void sm83_agrees(UNUSED_STATE) {
    struct pair pair;
    begin(&pair, LSK_PLATFORM_GB);
    struct lsk_gb *gb = (struct lsk_gb *)pair.console;
    struct SM83Core *ours = gb->cpu;
    struct SM83Core *theirs = pair.cores[1]->cpu;
    const struct GB *their_board = pair.cores[1]->board;
    uint32_t sprints = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint16_t words[6];
        fill(pair.random, words, sizeof words);
        for (size_t index = 1; index < 5 && round % 4 != 0; index++) {
            words[index] = (uint16_t)(0xC000 | (words[index] & 0x1FFF));
        }
        prepare_sm83(ours, words);
        prepare_sm83(theirs, words);
        ours->nextEvent = 8 * (6 + (int32_t)round % 5);
        theirs->nextEvent = FAR;
        lsk_gb_sprint(gb);
        sprints += ours->cycles > 0;
        while (theirs->cycles < ours->cycles) {
            SM83Tick(theirs);
        }
        if (ours->af != theirs->af || ours->bc != theirs->bc || ours->de != theirs->de ||
            ours->hl != theirs->hl || ours->sp != theirs->sp || ours->pc != theirs->pc ||
            theirs->executionState != SM83_CORE_FETCH) {
            fail_msg("round %u: from opcode %02X", round,
                     gb->board->memory.rom[words[5] % ROM_BYTES]);
        }
    }
    assert_true(sprints > ROUNDS / 2);
    assert_memory_equal(gb->board->memory.wram, their_board->memory.wram, GB_SIZE_WORKING_RAM);
    assert_memory_equal(gb->board->memory.hram, their_board->memory.hram, GB_SIZE_HRAM);
    end(&pair);
}

int main(void) {
    lsk_silence_mgba();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thumb_agrees),
        cmocka_unit_test(arm_agrees),
        cmocka_unit_test(sm83_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
