/* Workloads for the GBA. Each frame the consoles exchange a few words, then the ROM spends the rest
 * of the frame in one way. It does the same work whether or not it is linked. */
#include "hardware.h"

#include <stdbool.h>

enum work {
    HALTS,
    POLLS,
    COMPUTES,
    STREAMS,
};

enum {
    VBLANK_LINE = 160,
    TIMER_RELOAD = 0x10000 - 30, /* nine transfers a frame */
    NORMAL_32_BIT = 0x1000,
    NORMAL_FAST_MASTER = 0x0003,
    STREAM_WORDS = 64,
    TABLE_SIZE = 256,
};

volatile uint32_t tick;
volatile uint32_t state;
static volatile uint32_t received;
static uint32_t table[TABLE_SIZE];

static void start_round(void) {
    if ((REG_SIOCNT & (SIO_CHILD | SIO_BUSY)) == 0) {
        REG_SIOCNT |= SIO_BUSY;
    }
}

static void end_round(void) {
    received += REG_SIOMULTI(0) + REG_SIOMULTI(1);
    REG_SIOMLT_SEND = (uint16_t)tick;
}

static void end_word(void) {
    received += REG_SIODATA32;
    REG_SIOCNT = NORMAL_32_BIT | SIO_IRQ | SIO_BUSY;
}

/* A child needs a moment to arm itself again between words. */
static void stream(void) {
    for (uint32_t word = 0; word < STREAM_WORDS; word++) {
        REG_SIODATA32 = word;
        REG_SIOCNT = NORMAL_32_BIT | NORMAL_FAST_MASTER | SIO_BUSY;
        while ((REG_SIOCNT & SIO_BUSY) != 0) {
        }
        for (volatile uint32_t pause = 0; pause < 20; pause++) {
        }
    }
}

static uint32_t compute(uint32_t value) {
    for (uint32_t step = 0; step < 2600; step++) {
        value = value * 1664525 + 1013904223;
        uint32_t *entry = &table[value >> 24];
        *entry = (*entry & 1) != 0 ? *entry + (value >> 7) : *entry ^ value;
        value += *entry >> 3;
    }
    return value;
}

static void wait_for_frame(void) {
    if (WORK == POLLS) {
        while (REG_VCOUNT >= VBLANK_LINE) {
        }
        while (REG_VCOUNT < VBLANK_LINE) {
        }
    } else {
        wait_vblank();
    }
}

int main(void) {
    REG_RCNT = RCNT_SERIAL;
    REG_SIOCNT = SIO_MULTIPLAYER | SIO_BAUD_115200 | SIO_IRQ;
    irq_set(IRQ_VBLANK, 0);
    irq_set(IRQ_SERIAL, WORK == STREAMS ? end_word : end_round);
    interrupts_on();
    wait_vblank();
    const bool is_parent = (REG_SIOCNT & SIO_CHILD) == 0;
    if (WORK != STREAMS) {
        irq_set(IRQ_TIMER3, start_round);
        REG_TMCNT_L(3) = TIMER_RELOAD;
        REG_TMCNT_H(3) = TIMER_ENABLE | TIMER_IRQ | TIMER_DIV_1024;
    } else if (!is_parent) {
        end_word();
    }
    for (;;) {
        wait_for_frame();
        if (WORK == STREAMS && is_parent) {
            stream();
        }
        state = WORK == COMPUTES ? compute(state) : state + 3;
        tick++;
    }
}
