// Reads and writes every serial register at random, in every way that a GBA can. All that it sees,
// and when, goes into `witness`.
#include "dice_gba.h"
#include "serial.h"

enum {
    PORT = 0x04000120,
    PORT_BYTES = 0x40,
    DMA_WORDS = 0x0400,
    DMA_EACH_HBLANK = 0x2200,
    DMA_FIXED_ENDS = 0x0140,
    DMA_ON = 0x8000,
};

volatile uint32_t witness;

static uint32_t buffer[4];
static volatile uint8_t frames;

static void note(uint32_t value) {
    witness = (witness * 33 + value) * 33 + REG_TMCNT_L(0);
}

static void on_serial(void) {
    note(REG_SIOCNT);
}

static void on_vblank(void) {
    frames++;
}

// The consoles mostly agree on a mode, or little would cross the cable.
static void write_control(void) {
    const unsigned mode = (draw() % 16 == 0 ? draw() : frames / 2U) % 5;
    const unsigned uart_open = UART_SEND | UART_RECEIVE | SIO_BAUD_57600;
    REG_RCNT = (uint16_t)((draw() & 0x1FF) | (mode == 4 ? RCNT_GPIO : 0));
    REG_SIOCNT = (uint16_t)((draw() & 0x4FFF) | mode % 4 << 12 | (mode == 3 ? uart_open : 0) |
                            (mode == 2 ? SIO_BAUD_115200 : 0) | (draw() & SIO_IRQ));
}

static void access_once(uint32_t address) {
    switch (draw() % 6) {
    case 0:
        *(volatile uint8_t *)address = (uint8_t)draw();
        break;
    case 1:
        *(volatile uint16_t *)(address & ~1U) = (uint16_t)draw();
        break;
    case 2:
        *(volatile uint32_t *)(address & ~3U) = draw();
        break;
    case 3:
        note(*(volatile uint8_t *)address);
        break;
    case 4:
        note(*(volatile uint16_t *)(address & ~1U));
        break;
    default:
        note(*(volatile uint32_t *)(address & ~3U));
        break;
    }
}

static void access_block(uint32_t address) {
    register uint32_t first __asm__("r1") = draw();
    register uint32_t second __asm__("r2") = first * 7;
    if (first & 0x100000) {
        __asm__ volatile("stmia %0!, {r1, r2}" : "+l"(address) : "r"(first), "r"(second));
    } else {
        __asm__ volatile("ldmia %0!, {r1, r2}" : "+l"(address), "=&r"(first), "=&r"(second));
        note(first ^ second);
    }
}

static void access_by_dma(uint32_t address) {
    const uint32_t choice = draw();
    const unsigned channel = choice & 3;
    note(buffer[0] ^ buffer[1]);
    buffer[choice >> 2 & 3] = draw();
    REG_DMACNT_H(channel) = 0;
    REG_DMASAD(channel) = choice & 0x10 ? address : (uint32_t)buffer;
    REG_DMADAD(channel) = choice & 0x10 ? (uint32_t)buffer : address;
    REG_DMACNT_L(channel) = (uint16_t)((choice >> 5 & 3) + 1);
    REG_DMACNT_H(channel) = (uint16_t)(DMA_ON | (choice & DMA_WORDS) |
                                       (choice % 7 == 0 ? DMA_EACH_HBLANK | DMA_FIXED_ENDS : 0));
    if (choice % 7 == 0) {
        halt();
        REG_DMACNT_H(channel) = 0;
    }
}

// A loop that changes nothing, which a scheduler may be tempted to skip.
IWRAM_CODE static void poll(const volatile uint16_t *reg) {
    const uint16_t first = *reg;
    const unsigned line = (REG_VCOUNT + 4U) % 228;
    while (*reg == first && (REG_VCOUNT & ~1U) != (line & ~1U)) {
    }
    note(first);
}

static void act(void) {
    const uint32_t address = PORT + draw() % (draw() & 1 ? PORT_BYTES : 12);
    const uint32_t choice = draw() % 32;
    if (choice < 6) {
        write_control();
    } else if (choice < 10) {
        REG_SIOMLT_SEND = (uint16_t)draw();
        REG_SIOCNT |= SIO_BUSY;
    } else if (choice < 16) {
        access_once(address);
    } else if (choice < 17) {
        access_block(address & ~3U);
    } else if (choice < 18) {
        access_by_dma(address & ~3U);
    } else if (choice < 26) {
        poll(choice < 24 ? (const volatile uint16_t *)(address & ~1U) : &REG_RCNT);
    } else {
        halt();
        note(REG_IF);
    }
}

int main(void) {
    seed_dice();
    REG_TMCNT_H(0) = TIMER_ENABLE;
    REG_TMCNT_L(1) = (uint16_t)-7001;
    REG_TMCNT_H(1) = TIMER_ENABLE | TIMER_IRQ;
    irq_set(IRQ_TIMER1, 0);
    irq_set(IRQ_SERIAL, on_serial);
    irq_set(IRQ_VBLANK, on_vblank);
    interrupts_on();
    for (;;) {
        act();
    }
}
