// See vices.h. All that it sees, and when, goes into `witness`.
#include "dice_gba.h"
#include "serial.h"
#include "vices.h"

enum {
    IO = 0x04000000,
    PORT = IO + 0x120,
    DMA_ON = 0x8000,
    DMA_FIXED_TARGET = 0x0040,
    DMA_FIXED_SOURCE = 0x0100,
    DMA_ANY_KIND = 0x7600, // repeat, width, timing and interrupt
    SCRATCH = 0x02020000,
    SCRATCH_BYTES = 0x4000,
    THUMB_RETURN = 0x4770,
    RARELY = 64,
};

#define DEBUG_TEXT ((volatile uint8_t *)0x04FFF600)
#define DEBUG_FLAGS (*(volatile uint16_t *)0x04FFF700)
#define DEBUG_ENABLE (*(volatile uint16_t *)0x04FFF780)

volatile uint32_t witness;
volatile uint32_t deeds;

static uint16_t code[2];

static uint32_t below(uint32_t limit) {
    return (draw() >> 16) * limit >> 16;
}

// Often a value with few bits set, or few clear.
static uint32_t any_value(void) {
    const uint32_t value = draw();
    const uint32_t kind = below(4);
    return kind == 0 ? value & draw() : kind == 1 ? value | draw() : value;
}

static uint32_t in_scratch(void) {
    return SCRATCH + below(SCRATCH_BYTES);
}

static uint32_t anywhere(void) {
    return below(17) << 24 | draw() >> (8 + below(20));
}

static void note(uint32_t value) {
    witness = (witness * 33 + value) * 33 + REG_TMCNT_L(3);
}

static void on_interrupt(void) {
    note(REG_VCOUNT);
}

IWRAM_CODE static uint32_t swap(uint32_t address, uint32_t value) {
    uint32_t old = 0;
    __asm__ volatile("swp %0, %1, [%2]" : "=&r"(old) : "r"(value), "r"(address) : "memory");
    return old;
}

static void move_block(uint32_t address, uint32_t value) {
    register uint32_t first __asm__("r1") = value;
    register uint32_t second __asm__("r2") = value * 7;
    register uint32_t third __asm__("r3") = value * 77;
    if (value & 0x100000) {
        __asm__ volatile("stmia %0!, {r1-r3}"
                         : "+l"(address)
                         : "r"(first), "r"(second), "r"(third));
    } else {
        __asm__ volatile("ldmia %0!, {r1-r3}"
                         : "+l"(address), "=&r"(first), "=&r"(second), "=&r"(third));
        note(first ^ second ^ third);
    }
}

// One end stays at `address`, so that a transfer that repeats does no harm elsewhere.
static void move_by_dma(uint32_t address) {
    const uint32_t channel = below(4);
    const uint32_t reads = below(2);
    REG_DMACNT_H(channel) = 0;
    REG_DMASAD(channel) = reads ? address : in_scratch();
    REG_DMADAD(channel) = reads ? in_scratch() : address;
    REG_DMACNT_L(channel) = (uint16_t)(1 + below(below(8) == 0 ? 200 : 4));
    REG_DMACNT_H(channel) = (uint16_t)(DMA_ON | (draw() & DMA_ANY_KIND) | DMA_FIXED_TARGET |
                                       (reads ? DMA_FIXED_SOURCE : 0));
}

static void poll(const volatile uint16_t *place) {
    const uint16_t first = *place;
    const uint32_t line = REG_VCOUNT >> 1;
    while (*place == first && REG_VCOUNT >> 1 == line) {
    }
    note(first);
}

// The address need not be aligned.
static void touch(uint32_t address) {
    uint32_t value = any_value();
    switch (below(12)) {
    case 0:
        *(volatile uint8_t *)address = (uint8_t)value;
        break;
    case 1:
    case 2:
    case 3:
        __asm__ volatile("strh %0, [%1]" : : "l"(value), "l"(address) : "memory");
        break;
    case 4:
        __asm__ volatile("str %0, [%1]" : : "l"(value), "l"(address) : "memory");
        break;
    case 5:
        note(*(volatile uint8_t *)address);
        break;
    case 6:
        __asm__ volatile("ldrh %0, [%1]" : "=l"(value) : "l"(address) : "memory");
        note(value);
        break;
    case 7:
        __asm__ volatile("ldr %0, [%1]" : "=l"(value) : "l"(address) : "memory");
        note(value);
        break;
    case 8:
        note(swap(address, value));
        break;
    case 9:
        move_block(address, value);
        break;
    case 10:
        move_by_dma(address);
        break;
    default:
        poll((const volatile uint16_t *)(address & ~1U));
        break;
    }
}

// The consoles must often agree on a mode, or little would cross the cable.
static void abuse_port(void) {
    if (below(4) != 0) {
        touch(PORT - 4 + below(below(2) ? 0x44 : 0x10));
        return;
    }
    const uint32_t mode = (REG_VCOUNT / 32U + (below(8) == 0)) % 5;
    REG_RCNT = (uint16_t)((draw() & 0x1FF) | (mode == 4 ? RCNT_GPIO : 0));
    REG_SIOCNT = (uint16_t)((any_value() & 0x4FFF) | mode % 4 << 12);
}

static void abuse_hardware(void) {
    static const struct {
        uint32_t start;
        uint32_t size;
    } ranges[] = {
        {IO, 8},           {IO, 0x60},           {IO + 0x60, 0x48},  {IO + 0x80, 6},
        {IO + 0x100, 12},  {IO + 0x130, 4},      {IO + 0x200, 12},   {IO + 0x302, 0x500},
        {0x05000000, 999}, {0x0600FF00, 0xFFFF}, {0x07000000, 9999}, {0x080000C0, 16},
        {0x0D000000, 16},  {0x0E000000, 0x6000}, {0x00003F00, 999},  {0x09FE2000, 0x1000},
    };
    const uint32_t index = below(sizeof ranges / sizeof *ranges);
    touch(ranges[index].start + below(ranges[index].size));
}

static void call_bios(uint32_t number, uint32_t first, uint32_t second, uint32_t third) {
    code[0] = (uint16_t)(0xDF00 | number);
    code[1] = THUMB_RETURN;
    __asm__ volatile("" ::: "memory");
    uint32_t (*call)(uint32_t, uint32_t, uint32_t, uint32_t) =
        (uint32_t(*)(uint32_t, uint32_t, uint32_t, uint32_t))((uint32_t)code | 1);
    note(call(first, second, third, below(4)));
}

static void abuse_bios(void) {
    const uint32_t number = 4 + below(0x28);
    if (below(RARELY) == 0) {
        call_bios(below(0x100), anywhere(), anywhere(), any_value());
    } else if (number >= 0x10 && number <= 0x18) {
        // These unpack as many bytes as the source's first word says.
        const uint32_t source = in_scratch() & ~3U;
        *(volatile uint32_t *)source = draw() & 0x3FFF;
        call_bios(number, source, below(4) ? in_scratch() : PORT, in_scratch());
    } else if (number > 5 && number != 0x26) {
        call_bios(number, below(4) ? in_scratch() : PORT, below(4) ? in_scratch() : PORT,
                  draw() & 0x0500000F & (number == 0x0E || number == 0x0F ? 0xF : ~0U));
    }
}

static void flood_log(void) {
    DEBUG_ENABLE = 0xC0DE;
    for (uint32_t index = below(8) == 0 ? 0x100 : 8; index-- > 0;) {
        DEBUG_TEXT[index] = (uint8_t)draw();
    }
    DEBUG_FLAGS = (uint16_t)(0x101 + below(7)); // level 0 would end the run
}

static void commit(enum vice vice) {
    if (vice == VICE_PORT) {
        abuse_port();
    } else if (vice == VICE_HARDWARE) {
        abuse_hardware();
    } else if (vice == VICE_SYSTEM) {
        abuse_bios();
    } else if (vice == VICE_FLOOD) {
        flood_log();
    } else if (below(RARELY) != 0) {
        return; // the rest may be the end of the program
    } else if (vice == VICE_STOP) {
        call_bios(3, 0, 0, 0);
    } else if (vice == VICE_DEAD_HALT) {
        REG_IME = 0;
        REG_IE = 0;
        halt();
    } else if (vice == VICE_WILD_JUMP) {
        ((void (*)(void))anywhere())();
    } else {
        __asm__ volatile(".hword 0xDE00");
    }
}

int main(void) {
    seed_dice();
    REG_TMCNT_H(3) = TIMER_ENABLE;
    for (enum irq source = 0; source < IRQ_COUNT; source++) {
        irq_set(source, on_interrupt);
    }
    interrupts_on();
    for (;;) {
        const enum vice vice = (enum vice)below(VICE_COUNT);
        if ((REG_KEYINPUT >> vice & 1) == 0) {
            commit(vice);
            deeds++;
        }
    }
}
