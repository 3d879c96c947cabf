#include "meter.h"
#include "serial.h"

#include <stdbool.h>

enum {
    PEERS_BOOT_CYCLES = 3 * 280896,
    INTERRUPT_PATIENCE = 4000,
    UART_PATIENCE = 200000,
    GAP_CYCLES = 5500,
    SERIAL_FLAG = 1 << IRQ_SERIAL,
};

EWRAM_BSS volatile struct meter meter;

static uint16_t keys;
static bool leads;

static inline uint32_t now(void) {
    for (;;) {
        const uint32_t high = REG_TMCNT_L(1);
        const uint32_t low = REG_TMCNT_L(0);
        if (high == REG_TMCNT_L(1)) {
            return high << 16 | low;
        }
    }
}

IWRAM_CODE static void rest_until(uint32_t time) {
    while (now() < time) {
    }
}

// Waits until the bits of a register in `mask` equal `wanted`, and returns what it read last.
IWRAM_CODE static uint16_t await(const volatile uint16_t *reg, uint16_t mask, uint16_t wanted) {
    uint16_t value = 0;
    while (((value = *reg) & mask) != wanted) {
        if (keys & METER_KEY_HALTS) {
            REG_IF = 1 << IRQ_HBLANK;
            halt();
        }
    }
    return value;
}

IWRAM_CODE static uint32_t await_interrupt(uint32_t since, uint32_t patience) {
    while (!(REG_IF & SERIAL_FLAG) && now() - since < patience) {
    }
    return REG_IF & SERIAL_FLAG ? now() - since : METER_NO_INTERRUPT;
}

// Each of these sees one transfer through, and returns when it began.

IWRAM_CODE static uint32_t multi(volatile struct meter_record *record) {
    REG_SIOMLT_SEND = (uint16_t)METER_WORD(REG_SIOCNT >> SIO_ID_SHIFT & 3, meter.count);
    if (leads) {
        REG_SIOCNT |= SIO_BUSY;
    } else {
        await(&REG_SIOCNT, SIO_BUSY, SIO_BUSY);
    }
    const uint32_t start = now();
    record->control = await(&REG_SIOCNT, SIO_BUSY, 0);
    return start;
}

IWRAM_CODE static uint32_t normal(volatile struct meter_record *record) {
    REG_SIODATA32 = METER_WORD(!leads, meter.count);
    REG_SIODATA8 = (uint8_t)METER_WORD(!leads, meter.count);
    REG_SIOCNT |= SIO_BUSY;
    const uint32_t start = now();
    record->control = await(&REG_SIOCNT, SIO_BUSY, 0);
    return start;
}

IWRAM_CODE static uint32_t uart(volatile struct meter_record *record) {
    if (leads) {
        REG_SIODATA8 = (uint8_t)METER_WORD(0, meter.count);
    }
    const uint32_t start = now();
    if (leads) {
        await_interrupt(start, UART_PATIENCE);
    } else {
        record->control = await(&REG_SIOCNT, UART_RECEIVE_EMPTY, 0);
    }
    return start;
}

// A transfer is a falling edge from the leader's SO to the follower's SI.
IWRAM_CODE static uint32_t gpio(volatile struct meter_record *record) {
    const uint32_t start = now();
    if (leads) {
        REG_RCNT |= PIN_SO;
        rest_until(start + GAP_CYCLES);
        REG_RCNT &= (uint16_t)~PIN_SO;
    } else {
        await(&REG_RCNT, PIN_SI, PIN_SI);
        record->control = await(&REG_RCNT, PIN_SI, 0);
    }
    return start;
}

typedef uint32_t (*transfer_function)(volatile struct meter_record *record);

static transfer_function enter_mode(void) {
    const uint16_t speed = keys & METER_KEYS_SPEED;
    const uint16_t width = keys & (METER_KEY_NORMAL_8 | METER_KEY_NORMAL_32);
    leads = keys & METER_KEY_LEADS;
    if (keys & METER_KEY_GPIO) {
        REG_RCNT = RCNT_GPIO | (leads ? PIN_SO << RCNT_OUTPUT_SHIFT | PIN_SO : RCNT_SI_IRQ);
        return gpio;
    }
    REG_RCNT = RCNT_SERIAL;
    if (width == 0) {
        REG_SIOCNT = SIO_MULTIPLAYER | SIO_IRQ | speed;
        leads = !(REG_SIOCNT & SIO_CHILD);
        return multi;
    }
    if (width == (METER_KEY_NORMAL_8 | METER_KEY_NORMAL_32)) {
        REG_SIOCNT = SIO_UART | SIO_IRQ | speed | UART_8_BITS | UART_PARITY |
                     (leads ? UART_SEND : UART_RECEIVE);
        return uart;
    }
    REG_SIOCNT = (width == METER_KEY_NORMAL_32 ? SIO_NORMAL_32 : SIO_NORMAL_8) | SIO_IRQ |
                 (speed != 0 ? SIO_FAST_CLOCK : 0) | (leads ? SIO_INTERNAL_CLOCK : 0);
    return normal;
}

IWRAM_CODE static void measure(transfer_function transfer, volatile struct meter_record *record) {
    REG_IF = SERIAL_FLAG;
    const uint32_t start = transfer(record);
    const uint32_t end = now();
    record->cycles = end - start;
    record->interrupt_cycles = (uint16_t)await_interrupt(end, INTERRUPT_PATIENCE);
    for (int slot = 0; slot < 4; slot++) {
        record->heard[slot] = REG_SIOMULTI(slot);
    }
    if (keys & METER_KEY_NORMAL_8) {
        record->heard[0] = REG_SIODATA8 & 0xFF;
    }
    meter.count++;
    if (leads) {
        rest_until(end + GAP_CYCLES);
    }
}

int main(void) {
    meter.unset_ram = *(volatile uint32_t *)0x02030000;
    keys = (uint16_t)~REG_KEYINPUT;
    REG_TMCNT_H(1) = TIMER_CASCADE | TIMER_ENABLE;
    REG_TMCNT_H(0) = TIMER_ENABLE;
    REG_DISPSTAT = keys & METER_KEY_HALTS ? DISPSTAT_HBLANK_IRQ : 0;
    REG_IE = SERIAL_FLAG | 1 << IRQ_HBLANK;

    const transfer_function transfer = enter_mode();
    if (leads) {
        rest_until(PEERS_BOOT_CYCLES);
    }
    while (meter.count < METER_TRANSFERS) {
        measure(transfer, &meter.records[meter.count]);
    }
    REG_IE = 0;
    for (;;) {
        halt();
    }
}
