#include "hardware.h"
#include "meter.h"
#include "stopwatch.h"

enum {
    KEY_FAST = 1,
    KEY_DOUBLE_SPEED = 2,
    SELECT_BUTTONS = 0x10,
    SERIAL_FLAG = 1 << IRQ_SERIAL,
    // All in turns. A leader at double speed still leaves its follower the time to get ready.
    PEER_BOOT_TURNS = 20000,
    GAP_TURNS = 400,
    PATIENCE_STEPS = 8,
    STEP_TURNS = 6,
};

volatile struct meter meter;

static uint8_t keys;

static uint16_t transfer(uint8_t control) {
    if (!(keys & METER_KEY_HALTS)) {
        return control & SC_INTERNAL_CLOCK ? time_aligned_transfer(control)
                                           : time_transfer(control);
    }
    REG_SC = control;
    while (REG_SC & SC_START) {
        REG_IF &= SERIAL_FLAG;
        halt();
    }
    return 0;
}

static uint16_t await_interrupt(void) {
    for (uint8_t step = 0; step < (uint8_t)PATIENCE_STEPS; step++) {
        if (REG_IF & SERIAL_FLAG) {
            return (uint16_t)step * (STEP_TURNS * STOPWATCH_TURN_CYCLES);
        }
        spend_turns(STEP_TURNS);
    }
    return METER_NO_INTERRUPT;
}

static void measure(uint8_t control, volatile struct meter_record *record) {
    REG_IF = 0;
    REG_SB = (uint8_t)METER_WORD(!(control & SC_INTERNAL_CLOCK), (uint8_t)meter.count);
    const uint32_t turns = transfer(control);
    record->interrupt_cycles = await_interrupt();
    record->cycles = (turns << 5) + (turns << 2); // a turn's 36 cycles, with no slow multiply
    record->heard[0] = REG_SB;
    record->control = REG_SC;
    meter.count++;
}

void main(void) {
    meter.unset_ram = *(volatile uint32_t *)0xC000U;
    REG_P1 = SELECT_BUTTONS;
    keys = (uint8_t)~REG_P1;
    if (keys & KEY_DOUBLE_SPEED) {
        switch_speed();
    }
    REG_IE = SERIAL_FLAG | 1 << IRQ_VBLANK;

    uint8_t control = SC_START | (keys & KEY_FAST ? SC_FAST : 0);
    if (keys & METER_KEY_LEADS) {
        control |= SC_INTERNAL_CLOCK;
        spend_turns(PEER_BOOT_TURNS);
    }
    for (uint16_t count = 0; count < METER_TRANSFERS; count++) {
        measure(control, &meter.records[count]);
        if (keys & METER_KEY_LEADS) {
            spend_turns(GAP_TURNS);
        }
    }
    REG_IE = 0;
}
