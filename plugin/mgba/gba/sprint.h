/* The common instructions on plain memory, run with the CPU's state in host registers.
 *
 * mGBA spends three calls on each instruction and five on a load. A sprint gives the same
 * registers, memory and cycles with none, and leaves whatever is rare, or reaches hardware, to
 * mGBA. These are the parts that Thumb and ARM code share. */
#ifndef LSK_MGBA_GBA_SPRINT_H
#define LSK_MGBA_GBA_SPRINT_H

#include "mgba/gba/gba.h"

enum step {
    STEP_DONE,
    STEP_LOOPED, /* a sprint stopped after a jump backward, for a look at the loop */
    STEP_DEFER,  /* untouched, for mGBA to run */
};

/* Values of `end` that stop a sprint after this instruction. */
enum {
    STOP_AT_LOOP = INT32_MIN,
    STOP_AT_SWITCH,
};

enum access {
    ACCESS_STORE,
    ACCESS_LOAD,
    ACCESS_LOAD_SIGNED,
};

enum shift {
    SHIFT_LSL,
    SHIFT_LSR,
    SHIFT_ASR,
    SHIFT_ROR,
};

struct sprint {
    struct lsk_gba *gba;
    struct ARMCore *cpu;
    uint32_t *r;
    uint32_t width; /* of an instruction */
    uint32_t pc;    /* as the next instruction's fetch leaves it, less one width */
    uint32_t queue[2];
    const uint8_t *code;
    uint32_t code_mask;
    int32_t fetch_cycles; /* of a sequential fetch */
    int32_t jump_cycles;  /* what a fetch costs more after a jump or a data access */
    bool prefetches;
    uint32_t code_start; /* a jump from here to `code_size` on needs no word to mGBA */
    uint32_t code_size;
    int32_t cycles;
    int32_t end; /* when events are due */
    int32_t probe_at;
    int32_t spent;     /* by this instruction, beyond its fetch */
    uint32_t changed;  /* not zero if a store changed memory */
    uint32_t negative; /* in its top bit */
    uint32_t nonzero;
    uint32_t carry;    /* 0 or 1 */
    uint32_t overflow; /* in its top bit */
};

static LSK_INLINE uint32_t bits(uint32_t word, uint32_t lowest, uint32_t count) {
    return word >> lowest & ((1U << count) - 1);
}

static LSK_INLINE uint32_t sign_extend(uint32_t value, uint32_t count) {
    return (uint32_t)((int32_t)(value << (32 - count)) >> (32 - count));
}

static LSK_INLINE uint32_t read_bytes(const uint8_t *bytes, uint32_t size) {
    uint16_t half = 0;
    uint32_t word = 0;
    memcpy(size == 2 ? (void *)&half : &word, bytes, size);
    return size == 1 ? *bytes : word | half;
}

static LSK_INLINE void follow_code(struct sprint *s) {
    const struct ARMMemory *memory = &s->cpu->memory;
    const uint32_t sequential =
        s->width == 2 ? memory->activeSeqCycles16 : memory->activeSeqCycles32;
    const uint32_t first =
        s->width == 2 ? memory->activeNonseqCycles16 : memory->activeNonseqCycles32;
    s->code = (const uint8_t *)memory->activeRegion;
    const struct GBAMemory *board = &s->gba->board->memory;
    const bool in_cartridge = board->activeRegion >= REGION_CART0;
    s->prefetches = in_cartridge && board->prefetch;
    s->code_start = (uint32_t)board->activeRegion << BASE_OFFSET;
    s->code_size = board->activeRegion == REGION_CART0 ? s->gba->windows[REGION_CART0].sizes[0]
                   : in_cartridge || board->activeRegion < 0 ? 0
                                                             : OFFSET_MASK;
    s->code_mask = memory->activeMask;
    s->fetch_cycles = (int32_t)sequential + 1;
    s->jump_cycles = (int32_t)(first - sequential);
}

static LSK_INLINE uint32_t fetch(const struct sprint *s, uint32_t address) {
    return read_bytes(s->code + (address & s->code_mask), s->width);
}

static LSK_INLINE struct sprint begin_sprint(struct lsk_gba *gba, uint32_t width) {
    struct ARMCore *cpu = gba->cpu;
    const uint32_t status = (uint32_t)cpu->cpsr.packed;
    struct sprint s = {
        .gba = gba,
        .cpu = cpu,
        .r = (uint32_t *)cpu->gprs,
        .width = width,
        .pc = (uint32_t)cpu->gprs[ARM_PC],
        .queue = {cpu->prefetch[0], cpu->prefetch[1]},
        .cycles = cpu->cycles,
        .end = cpu->nextEvent,
        .probe_at = lsk_console_step_to(&gba->console, INT32_MAX, gba->console.spin.probe_at),
        .negative = status,
        .nonzero = ~status >> 30 & 1,
        .carry = status >> 29 & 1,
        .overflow = status << 3,
    };
    follow_code(&s);
    return s;
}

static LSK_INLINE void end_sprint(const struct sprint *s) {
    struct ARMCore *cpu = s->cpu;
    const uint32_t flags = s->negative >> 31 << 3 | (uint32_t)(s->nonzero == 0) << 2 |
                           s->carry << 1 | s->overflow >> 31;
    cpu->cpsr.packed = (int32_t)(((uint32_t)cpu->cpsr.packed & 0x0FFFFFFF) | flags << 28);
    s->r[ARM_PC] = s->pc;
    cpu->prefetch[0] = s->queue[0];
    cpu->prefetch[1] = s->queue[1];
    cpu->cycles = s->cycles;
    s->gba->console.spin.watching &= s->changed == 0;
}

/* Moves the pipeline on, and returns the instruction that now runs. */
static LSK_INLINE uint32_t next_instruction(struct sprint *s) {
    const uint32_t instruction = s->queue[0];
    s->pc += s->width;
    s->queue[0] = s->queue[1];
    s->queue[1] = fetch(s, s->pc);
    s->spent = s->fetch_cycles;
    return instruction;
}

static LSK_INLINE bool holds(const struct sprint *s, uint32_t condition) {
    enum {
        EQ,
        CS,
        MI,
        VS,
        HI,
        GE,
        GT
    };
    const bool negated = condition % 2 != 0;
    switch (condition / 2) {
    case EQ:
        return (s->nonzero == 0) != negated;
    case CS:
        return (s->carry != 0) != negated;
    case MI:
        return (s->negative >> 31 != 0) != negated;
    case VS:
        return (s->overflow >> 31 != 0) != negated;
    case HI:
        return (s->carry != 0 && s->nonzero != 0) != negated;
    case GE:
        return ((s->negative ^ s->overflow) >> 31 == 0) != negated;
    case GT:
        return ((s->negative ^ s->overflow) >> 31 == 0 && s->nonzero != 0) != negated;
    default:
        return !negated;
    }
}

static LSK_INLINE uint32_t set_sign_and_zero(struct sprint *s, uint32_t value) {
    s->negative = value;
    s->nonzero = value;
    return value;
}

/* A subtraction adds the complement and a carry. */
static LSK_INLINE uint32_t add(struct sprint *s, uint32_t left, uint32_t right, uint32_t carry,
                               bool sets_flags) {
    const uint64_t sum = (uint64_t)left + right + carry;
    if (sets_flags) {
        s->carry = (uint32_t)(sum >> 32);
        s->overflow = (left ^ (uint32_t)sum) & (right ^ (uint32_t)sum);
        set_sign_and_zero(s, (uint32_t)sum);
    }
    return (uint32_t)sum;
}

/* `amount` is 0 to 255. `*carry` stays as it is for 0. */
static LSK_INLINE uint32_t shift(enum shift kind, uint32_t value, uint32_t amount,
                                 uint32_t *carry) {
    if (amount == 0) {
        return value;
    }
    if (kind == SHIFT_ROR) {
        value = value >> amount % 32 | value << -amount % 32;
        *carry = value >> 31;
        return value;
    }
    if (amount < 32) {
        *carry = (kind == SHIFT_LSL ? value >> (32 - amount) : value >> (amount - 1)) & 1;
        return kind == SHIFT_LSL   ? value << amount
               : kind == SHIFT_LSR ? value >> amount
                                   : (uint32_t)((int32_t)value >> amount);
    }
    const uint32_t last_out = kind == SHIFT_LSL ? value & 1 : value >> 31;
    *carry = amount == 32 || kind == SHIFT_ASR ? last_out : 0;
    return kind == SHIFT_ASR ? 0 - last_out : 0;
}

/* While the CPU waits for anything but the cartridge, the cartridge's prefetcher reads ahead. mGBA
 * takes those fetches off the wait at once, and remembers how far they reached. */
static LSK_INLINE int32_t beside_prefetch(const struct sprint *s, int32_t wait) {
    if (!s->prefetches) {
        return wait;
    }
    struct GBAMemory *memory = &s->gba->board->memory;
    const int32_t each = (int32_t)s->cpu->memory.activeSeqCycles16;
    const uint32_t lead = memory->lastPrefetchedPc - s->pc;
    const int32_t queued = lead < 16 ? (int32_t)lead / 2 : 0;
    const int32_t fetches = wait <= each + 1 ? 1 : MIN((wait - 2) / each + 1, 8 - queued);
    memory->lastPrefetchedPc = s->pc + 2 * (uint32_t)(queued + fetches - 1);
    return MAX(wait - fetches * each, 1) - 1 + each - (int32_t)s->cpu->memory.activeNonseqCycles16;
}

static LSK_INLINE void spend_on_multiply(struct sprint *s, uint32_t factor, bool is_signed,
                                         int32_t extra) {
    const uint32_t magnitude = is_signed && factor >> 31 != 0 ? ~factor : factor;
    const int32_t bytes = (39 - __builtin_clz(magnitude | 1)) / 8;
    s->spent += beside_prefetch(s, bytes + extra) + s->jump_cycles;
}

static LSK_INLINE const struct lsk_window *window_at(const struct sprint *s, uint32_t address) {
    return &s->gba->windows[address >> BASE_OFFSET];
}

static LSK_INLINE void spend_on_access(struct sprint *s, uint32_t address, int32_t wait) {
    s->spent += (address < BASE_CART0 ? beside_prefetch(s, wait) : wait) + s->jump_cycles;
}

static LSK_INLINE void write_bytes(struct sprint *s, uint8_t *bytes, uint32_t value,
                                   uint32_t size) {
    s->changed |= (read_bytes(bytes, size) ^ value) << (32 - 8 * size);
    memcpy(bytes, &value, size);
}

/* Shows the CPU to mGBA and our hooks as it stands in the middle of an instruction. */
static LSK_INLINE void show_pipeline(const struct sprint *s, uint32_t pc) {
    s->r[ARM_PC] = pc;
    s->cpu->prefetch[0] = s->queue[0];
    s->cpu->prefetch[1] = s->queue[1];
    s->cpu->cycles = s->cycles;
}

struct bus_result {
    uint32_t value;
    int32_t cycles;
};

/* cpu.c */
struct bus_result lsk_gba_use_bus(struct lsk_gba *gba, enum access access, uint32_t size,
                                  uint32_t address, uint32_t value);

static LSK_INLINE enum step transfer_on_bus(struct sprint *s, enum access access, uint32_t size,
                                            uint32_t address, uint32_t *value) {
    if (address % size != 0) {
        return STEP_DEFER;
    }
    show_pipeline(s, s->pc);
    const struct bus_result result = lsk_gba_use_bus(s->gba, access, size, address, *value);
    if (access == ACCESS_STORE) {
        s->changed = 1;
        follow_code(s); /* it may have set the wait states */
    } else {
        *value = access == ACCESS_LOAD_SIGNED ? sign_extend(result.value, 8 * size) : result.value;
    }
    s->spent += result.cycles + s->jump_cycles;
    s->end = s->cpu->nextEvent;
    return STEP_DONE;
}

static LSK_INLINE enum step transfer(struct sprint *s, enum access access, uint32_t size,
                                     uint32_t address, uint32_t *value) {
    const bool writes = access == ACCESS_STORE;
    const struct lsk_window *window = window_at(s, address);
    const uint32_t offset = address & window->mask;
    if (G_UNLIKELY(offset >= window->sizes[writes] || address % size != 0 ||
                   (writes && size == 1 && address >= BASE_VRAM) ||
                   (writes && lsk_may_be_watched(s->gba->console.write_watched, address)))) {
        return transfer_on_bus(s, access, size, address, value);
    }
    uint8_t *bytes = window->bytes + offset;
    if (writes) {
        write_bytes(s, bytes, *value, size);
    } else {
        const uint32_t loaded = read_bytes(bytes, size);
        *value = access == ACCESS_LOAD_SIGNED ? sign_extend(loaded, 8 * size) : loaded;
    }
    spend_on_access(s, address, window->waits[size == 4] + (writes ? 1 : 2));
    return STEP_DONE;
}

static LSK_INLINE uint32_t count_registers(uint32_t list) {
    list -= list >> 1 & 0x5555;
    list = (list & 0x3333) + (list >> 2 & 0x3333);
    return ((list + (list >> 4)) & 0x0F0F) * 0x0101 >> 8 & 0xFF;
}

/* Moves the listed registers, the lowest at `address`. */
static LSK_INLINE bool transfer_block(struct sprint *s, bool writes, uint32_t address,
                                      uint32_t list, uint32_t count) {
    const struct lsk_window *window = window_at(s, address);
    const uint32_t offset = address & window->mask;
    bool watched = false;
    for (uint32_t index = 0; writes && index < count; index++) {
        watched |= lsk_may_be_watched(s->gba->console.write_watched, address + 4 * index);
    }
    if (G_UNLIKELY(offset + 4 * count > window->sizes[writes] || address % 4 != 0 || list == 0 ||
                   watched)) {
        return false;
    }
    uint8_t *bytes = window->bytes + offset;
    /* The prefetcher is measured against the new program counter, if one is loaded. */
    if (!writes && bits(list, ARM_PC, 1) != 0) {
        s->pc = read_bytes(bytes + 4 * (count - 1), 4);
    }
    for (; list != 0; list &= list - 1, bytes += 4) {
        if (writes) {
            write_bytes(s, bytes, s->r[__builtin_ctz(list)], 4);
        } else {
            s->r[__builtin_ctz(list)] = read_bytes(bytes, 4);
        }
    }
    const int32_t each = (uint8_t)window->waits[2];
    const int32_t first = (uint8_t)window->waits[1];
    spend_on_access(s, address, each - first + (int32_t)count * (each + 1) + !writes);
    return true;
}

static LSK_INLINE enum step jump(struct sprint *s, uint32_t target) {
    struct GBAMemory *memory = &s->gba->board->memory;
    target &= ~1U;
    if (G_LIKELY(target - s->code_start < s->code_size &&
                 !lsk_may_be_watched(s->gba->console.jump_watched, target))) {
        memory->lastPrefetchedPc = 0;
    } else {
        show_pipeline(s, target);
        s->cpu->memory.setActiveRegion(s->cpu, target);
        follow_code(s);
    }
    s->pc = target + s->width;
    s->queue[0] = fetch(s, target);
    s->queue[1] = fetch(s, s->pc);
    s->spent += 2 * s->fetch_cycles + s->jump_cycles;
    return STEP_DONE;
}

/* BX: the lowest bit of the target asks for Thumb. */
static LSK_INLINE enum step exchange(struct sprint *s, uint32_t target) {
    const bool to_thumb = target % 2 != 0;
    if (to_thumb == (s->width == WORD_SIZE_THUMB)) {
        return jump(s, target);
    }
    s->cpu->executionMode = to_thumb ? MODE_THUMB : MODE_ARM;
    s->cpu->cpsr.t = to_thumb;
    s->cpu->memory.activeMask = (s->code_mask & ~2U) | (to_thumb ? 2 : 0);
    struct sprint other = *s;
    other.width = WORD_SIZE_THUMB + WORD_SIZE_ARM - s->width;
    follow_code(&other);
    jump(&other, target);
    s->pc = other.pc;
    s->queue[0] = other.queue[0];
    s->queue[1] = other.queue[1];
    s->spent = other.spent;
    s->end = STOP_AT_SWITCH;
    return STEP_DONE;
}

static LSK_INLINE enum step branch(struct sprint *s, uint32_t offset) {
    jump(s, s->pc + offset);
    if (G_UNLIKELY((int32_t)offset < 0 && s->cycles >= s->probe_at)) {
        s->end = STOP_AT_LOOP;
    }
    return STEP_DONE;
}

static LSK_INLINE enum step retire(struct sprint *s, enum step step) {
    s->cycles += step == STEP_DONE ? s->spent : 0;
    return step;
}

/* Runs instructions until events are due, one is deferred, or a loop is worth a look. */
static LSK_INLINE enum step sprint(struct lsk_gba *gba, uint32_t width, uint32_t *deferred,
                                   enum step (*execute)(struct sprint *s, uint32_t instruction)) {
    struct sprint s = begin_sprint(gba, width);
    while (s.cycles < s.end) {
        const uint32_t instruction = next_instruction(&s);
        if (G_UNLIKELY(execute(&s, instruction) == STEP_DEFER)) {
            *deferred = instruction;
            end_sprint(&s);
            return STEP_DEFER;
        }
    }
    end_sprint(&s);
    return s.end == STOP_AT_LOOP ? STEP_LOOPED : STEP_DONE;
}

/* A deferred instruction has moved the pipeline on, as mGBA expects before it runs one. */
enum step lsk_gba_sprint_thumb(struct lsk_gba *gba, uint32_t *deferred);
enum step lsk_gba_sprint_arm(struct lsk_gba *gba, uint32_t *deferred);

#endif
