// Game Boy registers and interrupts, under Pan Docs' names.
#ifndef GB_HARDWARE_H
#define GB_HARDWARE_H

#include <stdint.h>

#define IO8(offset) (*(volatile uint8_t *)(0xFF00U + (offset)))

#define REG_P1 IO8(0x00)
#define REG_SB IO8(0x01)
#define REG_SC IO8(0x02)
#define REG_DIV IO8(0x04)
#define REG_TIMA IO8(0x05)
#define REG_TMA IO8(0x06)
#define REG_TAC IO8(0x07)
#define REG_IF IO8(0x0F)

#define REG_NR50 IO8(0x24)
#define REG_NR51 IO8(0x25)
#define REG_NR52 IO8(0x26)

#define REG_LCDC IO8(0x40)
#define REG_STAT IO8(0x41)
#define REG_SCY IO8(0x42)
#define REG_SCX IO8(0x43)
#define REG_LY IO8(0x44)
#define REG_LYC IO8(0x45)
#define REG_DMA IO8(0x46)
#define REG_BGP IO8(0x47)
#define REG_OBP0 IO8(0x48)
#define REG_OBP1 IO8(0x49)
#define REG_WY IO8(0x4A)
#define REG_WX IO8(0x4B)
#define REG_KEY1 IO8(0x4D)
#define REG_IE IO8(0xFF)

// Selects the ROM bank at 0x4000 on a cartridge that has banks.
#define ROM_BANK (*(volatile uint8_t *)0x2000U)

enum {
    SC_INTERNAL_CLOCK = 0x01,
    SC_FAST = 0x02,
    SC_START = 0x80,

    TAC_4096_HZ = 0,
    TAC_262144_HZ = 1,
    TAC_65536_HZ = 2,
    TAC_16384_HZ = 3,
    TAC_ENABLE = 0x04,
};

// Bit numbers in IE and IF.
enum irq {
    IRQ_VBLANK,
    IRQ_STAT,
    IRQ_TIMER,
    IRQ_SERIAL,
    IRQ_JOYPAD,
    IRQ_COUNT,
};

typedef void (*irq_handler)(void);
extern irq_handler irq_handlers[IRQ_COUNT];

// Sets a source's handler, which may be NULL, and unmasks it in IE. A handler is a plain C
// function. Handlers do not nest, unless one turns interrupts on.
void irq_set(enum irq source, irq_handler handler);
void irq_clear(enum irq source);

// Interrupts are off when main() starts.
#define interrupts_on() __asm__("ei")
#define interrupts_off() __asm__("di")

// Sleeps until any interrupt.
#define halt() __asm__("halt\nnop")

#endif
