/* Hooks on the ARM's loads and stores, DMA's included: they lead serial registers to the port, and
 * stores to the watches. */
#include "mgba/gba/gba.h"

enum {
    /* mGBA times a store here like any other to I/O, and ignores it. */
    UNUSED_IO_OFFSET = 0x10000,
    WAVE_CHANNEL = 1 << 2,
    DEBUG_SEND = 0x100,
    DEBUG_LEVEL = 7,
};

static bool is_io(uint32_t address) {
    return address >> BASE_OFFSET == REGION_IO;
}

static bool touches_port(const struct lsk_gba *gba, uint32_t address, uint32_t size) {
    const uint32_t offset = address - BASE_IO;
    if (offset > LSK_REG_JOYSTAT + 1 || offset + size <= LSK_REG_SIOMULTI0 ||
        !gba->console.resumed) {
        return false;
    }
    for (uint32_t half = offset & ~1U; half < offset + size; half += 2) {
        if (lsk_gba_port_has(half)) {
            return true;
        }
    }
    return false;
}

/* Leaves the port's registers where mGBA will read them. */
static void load_port(struct lsk_gba *gba, uint32_t address, uint32_t size) {
    struct lsk_console *console = &gba->console;
    struct lsk_cable *cable = &console->link->cable;
    lsk_console_begin_access(console, cable->ports[console->player].mode == LSK_MODE_UART);
    for (uint32_t offset = (address - BASE_IO) & ~1U; offset < address - BASE_IO + size;
         offset += 2) {
        if (lsk_gba_port_has(offset)) {
            lsk_spin_note_port_read(console, offset);
            const uint16_t value = lsk_gba_port_read(cable, console->player, offset);
            gba->board->memory.io[offset / 2] = value;
            LSK_TELL_OBSERVERS(console, accessed, offset, value, false)
        }
    }
    gba->board->sio.siocnt = gba->board->memory.io[REG_SIOCNT / 2];
    gba->board->sio.rcnt = gba->board->memory.io[REG_RCNT / 2];
    lsk_console_end_access(console);
}

static void store_half(struct lsk_gba *gba, uint32_t offset, uint16_t value, uint16_t lanes) {
    struct lsk_console *console = &gba->console;
    if (lsk_gba_port_has(offset)) {
        LSK_TELL_OBSERVERS(console, accessed, offset, value & lanes, true)
        lsk_gba_port_write(&console->link->cable, console->player, offset, value, lanes);
    } else {
        GBAIOWrite(gba->board, offset, value);
    }
}

static void store_port(struct lsk_gba *gba, uint32_t address, uint32_t value, uint32_t size) {
    const uint32_t offset = address - BASE_IO;
    lsk_console_begin_access(&gba->console, true);
    if (size == 1) {
        const uint32_t shift = offset % 2 * 8;
        store_half(gba, offset & ~1U, (uint16_t)(value << shift), (uint16_t)(0xFF << shift));
    } else {
        /* The high half first: a word that sets the start bit carries the data to send. */
        for (uint32_t half = size / 2; half-- > 0;) {
            store_half(gba, offset + 2 * half, (uint16_t)(value >> 16 * half), 0xFFFF);
        }
    }
    lsk_console_end_access(&gba->console);
}

/* mGBA shows DMA's last word on the open bus to an instruction that follows DMA, which it knows by
 * its address. On a later visit to that address the value would depend on when events last ran. */
static void forget_stale_dma(struct lsk_gba *gba) {
    if (gba->cpu->cycles != 0 || gba->console.ticks != gba->events_ended) {
        gba->board->dmaPC = 0;
    }
}

static bool overlaps(uint32_t address, uint32_t size, uint32_t first, uint32_t last) {
    return address <= (BASE_IO | last) + 1 && address + size > (BASE_IO | first);
}

static void land_timers(struct lsk_gba *gba) {
    lsk_gba_land_timer(gba, 0);
    lsk_gba_land_timer(gba, 1);
}

static void before_hardware_load(struct lsk_gba *gba, uint32_t address, uint32_t size) {
    if (overlaps(address, size, REG_DISPSTAT, REG_DISPSTAT)) {
        lsk_gba_land_video(gba);
    } else if (overlaps(address, size, REG_VCOUNT, REG_VCOUNT)) {
        lsk_gba_show_line(gba);
    }
    if (overlaps(address, size, REG_TM0CNT_LO, REG_TM1CNT_HI)) {
        land_timers(gba);
    }
    /* Timers, wave RAM, save chips and the cartridge's upper reaches move on their own. */
    if (overlaps(address, size, REG_TM0CNT_LO, REG_TM3CNT_HI) ||
        overlaps(address, size, REG_WAVE_RAM0_LO, REG_WAVE_RAM3_HI) || address >= BASE_CART2_EX) {
        gba->console.spin.watching = false;
    }
    if (touches_port(gba, address, size)) {
        load_port(gba, address, size);
    } else if (gba->board->performingDMA == 0) {
        forget_stale_dma(gba);
    }
}

static void before_io_store(struct lsk_gba *gba, uint32_t address, uint32_t size) {
    /* The wave turns in whichever bank is chosen when mGBA catches up, so it must do so first. */
    if (overlaps(address, size, REG_SOUND3CNT_LO, REG_SOUNDCNT_X)) {
        GBAudioRun(&gba->board->audio.psg, mTimingCurrentTime(gba->console.timing), WAVE_CHANNEL);
    }
    const bool sets_up_dma = overlaps(address, size, REG_DMA0SAD_LO, REG_DMA3CNT_HI);
    if (sets_up_dma || overlaps(address, size, REG_DISPCNT, REG_VCOUNT)) {
        lsk_gba_land_video(gba);
    }
    if (overlaps(address, size, REG_SOUNDCNT_HI, REG_TM3CNT_HI)) {
        land_timers(gba);
    }
}

static inline struct lsk_gba *before_load(struct ARMCore *cpu, uint32_t address, uint32_t size) {
    struct lsk_gba *gba = lsk_gba_of(cpu);
    const uint32_t region = address >> BASE_OFFSET;
    if (region != REGION_WORKING_IRAM && region != REGION_WORKING_RAM && region != REGION_CART0 &&
        gba->console.resumed) {
        before_hardware_load(gba, address, size);
    }
    return gba;
}

static uint32_t load32(struct ARMCore *cpu, uint32_t address, int *cycles) {
    return before_load(cpu, address & ~3U, 4)->memory.load32(cpu, address, cycles);
}

static uint32_t load16(struct ARMCore *cpu, uint32_t address, int *cycles) {
    return before_load(cpu, address & ~1U, 2)->memory.load16(cpu, address, cycles);
}

static uint32_t load8(struct ARMCore *cpu, uint32_t address, int *cycles) {
    return before_load(cpu, address, 1)->memory.load8(cpu, address, cycles);
}

static uint32_t block_size(int registers) {
    return 4 * (uint32_t)MAX(__builtin_popcount((uint32_t)registers), 1);
}

static uint32_t block_start(uint32_t address, uint32_t size, enum LSMDirection direction) {
    const uint32_t before = (direction & LSM_B) != 0 ? 4 : 0;
    return ((direction & LSM_D) != 0 ? address - size + 4 - before : address + before) & ~3U;
}

static uint32_t load_multiple(struct ARMCore *cpu, uint32_t address, int registers,
                              enum LSMDirection direction, int *cycles) {
    if (address >> BASE_OFFSET != REGION_WORKING_IRAM) {
        const uint32_t size = block_size(registers);
        before_load(cpu, block_start(address, size, direction), size);
    }
    return lsk_gba_of(cpu)->memory.loadMultiple(cpu, address, registers, direction, cycles);
}

static uint32_t without_mirror(uint32_t address) {
    switch (address >> BASE_OFFSET) {
    case REGION_WORKING_RAM:
        return BASE_WORKING_RAM | (address & (SIZE_WORKING_RAM - 1));
    case REGION_WORKING_IRAM:
        return BASE_WORKING_IRAM | (address & (SIZE_WORKING_IRAM - 1));
    default:
        return address;
    }
}

static void tell_printed(struct lsk_gba *gba, uint32_t flags) {
    char text[sizeof gba->board->debugString + 1] = {0};
    memcpy(text, gba->board->debugString, sizeof gba->board->debugString);
    LSK_TELL_OBSERVERS(&gba->console, printed, flags & DEBUG_LEVEL, text)
}

/* True if the port took the store. */
static bool store_io(struct lsk_gba *gba, uint32_t address, uint32_t value, uint32_t size,
                     int *cycles) {
    if (address == (BASE_IO | REG_DEBUG_FLAGS) && (value & DEBUG_SEND) != 0 && gba->board->debug) {
        tell_printed(gba, value);
    }
    if (!touches_port(gba, address, size)) {
        before_io_store(gba, address, size);
        return false;
    }
    store_port(gba, address, value, size);
    if (cycles != NULL) {
        *cycles += gba->memory.stall(gba->cpu, 1);
    }
    return true;
}

static inline void after_io_store(struct lsk_gba *gba, uint32_t address, uint32_t size) {
    if (overlaps(address, size, REG_DISPCNT, REG_DISPCNT) ||
        overlaps(address, size, REG_WAITCNT, REG_WAITCNT) ||
        address >= (BASE_IO | REG_EXWAITCNT_LO)) {
        lsk_gba_open_windows(gba);
    }
}

static inline void after_store(struct lsk_gba *gba, uint32_t address, uint32_t size) {
    if (is_io(address)) {
        after_io_store(gba, address, size);
    }
    if (lsk_may_be_watched(gba->console.write_watched, address)) {
        lsk_console_tell_written(&gba->console, without_mirror(address), size);
    }
}

static void store32(struct ARMCore *cpu, uint32_t address, int32_t value, int *cycles) {
    struct lsk_gba *gba = lsk_gba_of(cpu);
    if (!is_io(address) || !store_io(gba, address & ~3U, (uint32_t)value, 4, cycles)) {
        gba->memory.store32(cpu, address, value, cycles);
        after_store(gba, address & ~3U, 4);
    }
}

static void store16(struct ARMCore *cpu, uint32_t address, int16_t value, int *cycles) {
    struct lsk_gba *gba = lsk_gba_of(cpu);
    if (!is_io(address) || !store_io(gba, address & ~1U, (uint16_t)value, 2, cycles)) {
        gba->memory.store16(cpu, address, value, cycles);
        after_store(gba, address & ~1U, 2);
    }
}

static void store8(struct ARMCore *cpu, uint32_t address, int8_t value, int *cycles) {
    struct lsk_gba *gba = lsk_gba_of(cpu);
    if (!is_io(address) || !store_io(gba, address, (uint8_t)value, 1, cycles)) {
        gba->memory.store8(cpu, address, value, cycles);
        after_store(gba, address, 1);
    }
}

static uint32_t store_multiple(struct ARMCore *cpu, uint32_t address, int registers,
                               enum LSMDirection direction, int *cycles) {
    struct lsk_gba *gba = lsk_gba_of(cpu);
    const uint32_t size = block_size(registers);
    const uint32_t start = block_start(address, size, direction);
    if (is_io(start) && touches_port(gba, start, size)) {
        uint32_t word = start;
        for (uint32_t index = 0; index <= ARM_PC; index++) {
            if ((registers >> index & 1) != 0) {
                store32(cpu, word, cpu->gprs[index], NULL);
                word += 4;
            }
        }
        return gba->memory.storeMultiple(cpu, address + UNUSED_IO_OFFSET, registers, direction,
                                         cycles) -
               UNUSED_IO_OFFSET;
    }
    if (is_io(start)) {
        before_io_store(gba, start, size);
    }
    const uint32_t end = gba->memory.storeMultiple(cpu, address, registers, direction, cycles);
    if (is_io(start)) {
        after_io_store(gba, start, size);
    }
    for (uint32_t offset = 0; offset < size; offset += 4) {
        if (lsk_may_be_watched(gba->console.write_watched, start + offset)) {
            lsk_console_tell_written(&gba->console, without_mirror(start), size);
            break;
        }
    }
    return end;
}

void lsk_gba_hook_bus(struct lsk_gba *gba) {
    struct ARMMemory *memory = &gba->cpu->memory;
    memory->load32 = load32;
    memory->load16 = load16;
    memory->load8 = load8;
    memory->loadMultiple = load_multiple;
    memory->store32 = store32;
    memory->store16 = store16;
    memory->store8 = store8;
    memory->storeMultiple = store_multiple;
}
