/* Looks, at seeded moments, at everything that a short cut passes over: scanlines, timers, DMA,
 * sound and the port. What it sees and when goes into `trail`, and so into the digest. */
#include "hardware.h"

#define REG_SOUND2CNT_L IO16(0x068)
#define REG_SOUND2CNT_H IO16(0x06C)
#define REG_SOUND3CNT_L IO16(0x070)
#define REG_SOUND3CNT_X IO16(0x074)
#define REG_WAVE_RAM IO32(0x090)

enum {
    DMA_ON = 0x8000,
    DMA_IRQ = 0x4000,
    DMA_WORDS = 0x0400,
    DMA_FOR_FIFO = 0x3600,
    DMA_EACH_LINE = 0x2340,
    SOUND_2_PLAYING = 0x0002,
    LINES = 228,
    MOST_COPIED = 100,
};

volatile uint32_t trail;
volatile uint32_t looks;
static volatile uint32_t interrupts;
static volatile uint16_t copied;
static uint32_t samples[64];
static uint32_t block[2 * MOST_COPIED];

/* Timer 2 runs free, and is never leapt over. */
static void note(uint32_t value) {
    trail = (trail ^ value ^ (uint32_t)REG_TMCNT_L(2) << 16) * 16777619 + 1;
}

static void note_interrupt(void) {
    interrupts++;
    note(0);
}

static void start_dma(uint32_t channel, const volatile void *from, volatile void *to,
                      uint16_t control) {
    REG_DMACNT_H(channel) = 0;
    REG_DMASAD(channel) = (uintptr_t)from;
    REG_DMADAD(channel) = (uintptr_t)to;
    REG_DMACNT_L(channel) = 1;
    REG_DMACNT_H(channel) = control;
}

static void start_fifo(uint32_t timer, uint32_t draw) {
    REG_SOUNDCNT_H = (uint16_t)(0x3300 | (draw & 0x4400));
    start_dma(1 + timer, samples, timer == 0 ? &REG_FIFO_A : &REG_FIFO_B,
              (uint16_t)(DMA_ON | DMA_FOR_FIFO | (draw % 8 == 0 ? DMA_IRQ : 0)));
    REG_TMCNT_H(timer) = 0;
    REG_TMCNT_L(timer) = (uint16_t)(0xFE00 - draw % 1024);
    REG_TMCNT_H(timer) = (uint16_t)(TIMER_ENABLE | (draw % 7 == 0 ? TIMER_DIV_64 : 0));
}

/* Any width and direction, now or in the next blank, to and from any kind of memory. */
static void copy(uint32_t draw) {
    static const uint32_t in_rom[2 * MOST_COPIED] = {3, 1, 4, 1, 5, 9, 2, 6};
    volatile uint32_t *const places[] = {block, (uint32_t *)0x02030000, (uint32_t *)0x06010000,
                                         (uint32_t *)0x07000000};
    volatile uint32_t *const to = places[draw % 4] + MOST_COPIED;
    to[draw / 4 % MOST_COPIED] = draw;
    REG_DMACNT_H(3) = 0;
    REG_DMASAD(3) = (uintptr_t)(draw % 5 == 0 ? in_rom : places[draw / 5 % 4] + MOST_COPIED);
    REG_DMADAD(3) = (uintptr_t)to;
    REG_DMACNT_L(3) = (uint16_t)(1 + draw / 7 % MOST_COPIED);
    REG_DMACNT_H(3) = (uint16_t)(DMA_ON | (draw & 0x54E0));
    note(to[draw / 11 % MOST_COPIED]);
}

/* Writes `add r0, #n; bx lr` to RAM, by a store or by DMA, and calls it. */
static void run_new_code(uint32_t draw) {
    static volatile uint32_t fast_code;
    static volatile uint32_t draft;
    volatile uint32_t *const code = draw % 2 == 0 ? &fast_code : (uint32_t *)0x0203F000;
    draft = 0x47703000 | draw >> 8;
    if (draw % 3 == 0) {
        *code = draft;
    } else {
        start_dma(3, &draft, code, DMA_ON | DMA_WORDS);
    }
    note(0);
    note(((uint32_t(*)(uint32_t))((uintptr_t)code | 1))(0));
}

static void change(uint32_t choice, uint32_t draw) {
    switch (choice) {
    case 0:
    case 1:
        start_fifo(choice, draw);
        break;
    case 2:
        REG_DISPSTAT = (uint16_t)(DISPSTAT_VBLANK_IRQ | draw % LINES << 8 | (draw & 0x20) |
                                  (draw % 13 == 0 ? 0x10 : 0));
        break;
    case 3:
        REG_DISPCNT = draw % 5 == 0 ? 0x0C02 : 0x0100;
        break;
    case 4:
        start_dma(0, &REG_VCOUNT, &copied, draw % 5 == 0 ? DMA_ON | DMA_EACH_LINE : 0);
        break;
    case 5:
        start_dma(3, draw % 2 == 0 ? &REG_VCOUNT : &REG_TMCNT_L(0), &copied, DMA_ON);
        break;
    case 6:
        REG_SOUND3CNT_L = 0x00A0;
        REG_WAVE_RAM = draw;
        REG_SOUND3CNT_X = (uint16_t)(0x8000 | draw % 2000);
        break;
    default:
        REG_SIOMLT_SEND = (uint16_t)draw;
        REG_SIOCNT = (uint16_t)(SIO_MULTIPLAYER | SIO_BAUD_115200 | (draw & SIO_IRQ) |
                                ((REG_SIOCNT & SIO_CHILD) == 0 ? SIO_BUSY : 0));
        break;
    }
}

static void spin(uint32_t choice, uint32_t draw) {
    const uint32_t seen = interrupts;
    const uint16_t timer = REG_TMCNT_L(2);
    switch (choice) {
    case 0:
        while (REG_VCOUNT % 16 != draw % 16 && interrupts == seen) {
        }
        break;
    case 1:
        while ((REG_DISPSTAT & (1U << draw % 3)) == 0 && interrupts == seen) {
        }
        break;
    case 2:
        while (((REG_TMCNT_L(2) ^ timer) & 0x1000) == 0) {
        }
        break;
    case 3:
        REG_SOUND2CNT_L = 0xF03F;
        REG_SOUND2CNT_H = 0xC400;
        while ((REG_SOUNDCNT_X & SOUND_2_PLAYING) != 0) {
        }
        break;
    case 4:
        while ((REG_SIOCNT & SIO_BUSY) == (draw & SIO_BUSY) && interrupts == seen) {
        }
        break;
    case 5:
        halt();
        break;
    case 6:
        while (interrupts == seen) {
        }
        break;
    default:
        for (volatile uint32_t left = draw % 500; left > 0; left--) {
            VRAM[left] = (uint16_t)draw;
        }
        break;
    }
}

static uint32_t look(uint32_t choice) {
    const volatile uint16_t *const places[] = {
        &REG_VCOUNT,     &REG_DISPSTAT, &REG_TMCNT_L(0),  &REG_TMCNT_L(1),
        &REG_SOUNDCNT_X, &IO16(0x090),  &REG_SIOMULTI(1), &copied,
    };
    return *places[choice];
}

int main(void) {
    IO16(0x204) = 0x4317;
    REG_SOUNDCNT_X = 0x80;
    REG_RCNT = RCNT_SERIAL;
    REG_TMCNT_H(2) = TIMER_ENABLE;
    for (uint32_t source = 0; source <= IRQ_DMA3; source++) {
        irq_set((enum irq)source, note_interrupt);
    }
    interrupts_on();
    for (uint32_t random = 1;; looks++) {
        random = random * 1664525 + 1013904223 + REG_KEYINPUT;
        const uint32_t draw = random >> 8 & 0xFFFF;
        const uint32_t choice = random >> 24 & 7;
        if (random >> 27 == 0) {
            (choice < 6 ? copy : run_new_code)(draw);
        } else if (random >> 30 == 0) {
            change(choice, draw);
        } else if (random >> 30 == 1) {
            note(look(choice));
        } else {
            spin(choice, draw);
            note(0);
        }
    }
}
