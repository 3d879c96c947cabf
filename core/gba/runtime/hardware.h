// Game Boy Advance registers and interrupts, under GBATEK's names.
#ifndef GBA_HARDWARE_H
#define GBA_HARDWARE_H

#include <stdint.h>

// Runs a function as ARM code from the fast internal RAM.
#define IWRAM_CODE __attribute__((section(".iwram"), target("arm"), noinline))
// Puts a zero-initialised variable in the large external RAM.
#define EWRAM_BSS __attribute__((section(".bss.ewram")))

#define IO16(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define IO32(offset) (*(volatile uint32_t *)(0x04000000 + (offset)))

#define REG_DISPCNT IO16(0x000)
#define REG_DISPSTAT IO16(0x004)
#define REG_VCOUNT IO16(0x006)
#define REG_BGCNT(n) IO16(0x008 + 2 * (n))
#define REG_BGHOFS(n) IO16(0x010 + 4 * (n))
#define REG_BGVOFS(n) IO16(0x012 + 4 * (n))
#define REG_BLDCNT IO16(0x050)
#define REG_BLDALPHA IO16(0x052)
#define REG_BLDY IO16(0x054)

#define REG_SOUNDCNT_L IO16(0x080)
#define REG_SOUNDCNT_H IO16(0x082)
#define REG_SOUNDCNT_X IO16(0x084)
#define REG_FIFO_A IO32(0x0A0)
#define REG_FIFO_B IO32(0x0A4)

#define REG_DMASAD(n) IO32(0x0B0 + 12 * (n))
#define REG_DMADAD(n) IO32(0x0B4 + 12 * (n))
#define REG_DMACNT_L(n) IO16(0x0B8 + 12 * (n))
#define REG_DMACNT_H(n) IO16(0x0BA + 12 * (n))

#define REG_TMCNT_L(n) IO16(0x100 + 4 * (n))
#define REG_TMCNT_H(n) IO16(0x102 + 4 * (n))

#define REG_SIODATA32 IO32(0x120)
#define REG_SIOMULTI(n) IO16(0x120 + 2 * (n))
#define REG_SIOCNT IO16(0x128)
#define REG_SIOMLT_SEND IO16(0x12A)
#define REG_SIODATA8 IO16(0x12A)
#define REG_KEYINPUT IO16(0x130)
#define REG_RCNT IO16(0x134)

#define REG_IE IO16(0x200)
#define REG_IF IO16(0x202)
#define REG_IME IO16(0x208)
// The BIOS's copy of IF, on which wait_vblank() sleeps.
#define BIOS_IF (*(volatile uint16_t *)0x03007FF8)

#define PALETTE_RAM ((volatile uint16_t *)0x05000000)
#define VRAM ((volatile uint16_t *)0x06000000)
#define OAM ((volatile uint16_t *)0x07000000)

enum {
    DISPSTAT_VBLANK_IRQ = 0x0008,

    TIMER_DIV_1 = 0,
    TIMER_DIV_64 = 1,
    TIMER_DIV_256 = 2,
    TIMER_DIV_1024 = 3,
    TIMER_CASCADE = 0x0004,
    TIMER_IRQ = 0x0040,
    TIMER_ENABLE = 0x0080,

    SIO_BAUD_9600 = 0,
    SIO_BAUD_38400 = 1,
    SIO_BAUD_57600 = 2,
    SIO_BAUD_115200 = 3,
    SIO_CHILD = 0x0004,
    SIO_ALL_READY = 0x0008,
    SIO_ID_SHIFT = 4,
    SIO_ERROR = 0x0040,
    SIO_BUSY = 0x0080,
    SIO_MULTIPLAYER = 0x2000,
    SIO_IRQ = 0x4000,

    RCNT_SERIAL = 0x0000,
    RCNT_GPIO = 0x8000,
};

// Bit numbers in IE and IF.
enum irq {
    IRQ_VBLANK,
    IRQ_HBLANK,
    IRQ_VCOUNT,
    IRQ_TIMER0,
    IRQ_TIMER1,
    IRQ_TIMER2,
    IRQ_TIMER3,
    IRQ_SERIAL,
    IRQ_DMA0,
    IRQ_DMA1,
    IRQ_DMA2,
    IRQ_DMA3,
    IRQ_KEYPAD,
    IRQ_CARTRIDGE,
    IRQ_COUNT,
};

typedef void (*irq_handler)(void);
extern irq_handler irq_handlers[IRQ_COUNT];

// Sets a source's handler, which may be NULL, and unmasks it in IE. For IRQ_VBLANK it also sets
// the request bit in DISPSTAT. Handlers do not nest, and share a stack of 1 KB.
void irq_set(enum irq source, irq_handler handler);
void irq_clear(enum irq source);

// What the BIOS calls on an interrupt; see dispatch.c.
void irq_dispatch(void);

// Sleep until any interrupt, or until the next vertical blank, whose interrupt must be set.
void halt(void);
void wait_vblank(void);

// Interrupts are off when main() starts.
static inline void interrupts_on(void) {
    __asm__ volatile("" ::: "memory");
    REG_IME = 1;
}

static inline void interrupts_off(void) {
    REG_IME = 0;
    __asm__ volatile("" ::: "memory");
}

#endif
