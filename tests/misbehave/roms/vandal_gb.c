// See vices.h. All that it sees, and when, goes into `witness`.
#include "dice_gb.h"
#include "hardware.h"
#include "stopwatch.h"
#include "vices.h"

enum {
    NO_KEY1 = 0xFF, // what a monochrome console reads there
    DMA_SOURCE = 0x51,
    DMA_TARGET = 0x53,
    DMA_START = 0x55,
    OAM_DMA = 0x46,
    WORK_RAM_BANK = 0x70,
    RARELY = 15,
};

#define BYTE_AT(address) (*(volatile uint8_t *)(address))
#define HIGH_RAM ((uint8_t *)0xFF80U)

volatile uint16_t witness;
volatile uint16_t deeds;

static uint16_t anywhere(void) {
    const uint8_t low = draw();
    return (uint16_t)((uint16_t)draw() << 8 | low);
}

static void note(uint8_t value) {
    witness += (uint16_t)(witness << 2) + value + REG_DIV;
}

static void on_interrupt(void) {
    note(REG_TIMA);
}

static uint8_t held_keys(void) {
    REG_P1 = 0x20;
    const uint8_t pad = (uint8_t)(REG_P1 << 4);
    REG_P1 = 0x10;
    return (uint8_t) ~(pad | (REG_P1 & 0x0F));
}

static void touch(uint16_t address) {
    const uint8_t choice = draw() & 7;
    if (choice < 4) {
        BYTE_AT(address) = draw();
    } else if (choice < 5) {
        BYTE_AT(address)++;
    } else {
        const uint8_t first = BYTE_AT(address);
        const uint8_t step = REG_DIV & 0xFC;
        while (choice == 7 && BYTE_AT(address) == first && (REG_DIV & 0xFC) == step) {
        }
        note(first);
    }
}

static void abuse_port(void) {
    static const uint8_t registers[] = {0x01, 0x02, 0x02, 0x04};
    if ((draw() & 1) != 0) {
        touch(0xFF00U | registers[draw() & 3]);
    } else if ((REG_SC & SC_START) == 0) {
        REG_SC = draw() | SC_START;
    }
}

// All but what would take the program's memory away.
static void abuse_hardware(void) {
    const uint8_t offset = draw();
    if (offset >= 0xF0) {
        touch(0xFE00U | draw());
    } else if (offset >= 0xE0) {
        touch(0x8000U | (anywhere() & 0x3FFF));
    } else if (offset >= 0xD8) {
        touch(0xFFFFU);
    } else if (offset >= 0xA0) {
        touch(0xFF40U | (draw() & 5));
    } else if (offset >= 0x80) {
        touch(0xFF04U | (draw() & 3));
    } else if (offset != OAM_DMA && offset != WORK_RAM_BANK) {
        touch(0xFF00U | offset);
    }
}

// While OAM is filled, only high RAM can be read.
static void fill_oam(void) {
    static const uint8_t routine[] = {0xE0, OAM_DMA, 0x3E, 0x29, 0x3D, 0x20, 0xFD, 0xC9};
    for (uint8_t index = 0; index < (uint8_t)sizeof routine; index++) {
        HIGH_RAM[index] = routine[index];
    }
    interrupts_off();
    ((void (*)(uint8_t))0xFF80U)(draw());
    interrupts_on();
}

static void abuse_system(void) {
    const uint8_t choice = draw() & 7;
    if (choice < 2) {
        BYTE_AT(anywhere() & 0x7FFF) = draw();
    } else if (choice < 4) {
        fill_oam();
    } else if (choice < 6) {
        IO8(DMA_SOURCE) = draw();
        IO8(DMA_TARGET) = draw();
        IO8(DMA_START) = draw();
    } else if (REG_KEY1 != NO_KEY1) {
        switch_speed();
    }
}

static void commit(uint8_t vice) {
    if (vice == VICE_PORT) {
        for (uint8_t left = draw() & 7; left > 0; left--) {
            abuse_port();
        }
    } else if (vice == VICE_HARDWARE) {
        abuse_hardware();
    } else if (vice == VICE_SYSTEM) {
        abuse_system();
    } else if (vice == VICE_FLOOD || (draw() & RARELY) != 0) {
        return; // it has no log, and the rest may be the end of the program
    } else if (vice == VICE_STOP) {
        __asm__("stop\nnop");
    } else if (vice == VICE_DEAD_HALT) {
        interrupts_off();
        REG_IE = 0;
        halt();
    } else if (vice == VICE_WILD_JUMP) {
        ((void (*)(void))anywhere())();
    } else {
        __asm__(".db 0xD3");
    }
}

void main(void) {
    seed_dice();
    REG_TAC = TAC_ENABLE | TAC_16384_HZ;
    for (uint8_t source = 0; source < (uint8_t)IRQ_COUNT; source++) {
        irq_set((enum irq)source, on_interrupt);
    }
    interrupts_on();
    for (;;) {
        const uint8_t keys = held_keys();
        for (uint8_t vice = 0; vice < (uint8_t)VICE_COUNT; vice++) {
            if ((keys >> vice & 1) != 0) {
                commit(vice);
                deeds++;
            }
        }
    }
}
