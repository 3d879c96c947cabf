// The meter: a ROM that makes or follows transfers, and notes what its own console saw of each.
// The keys held at power-on say what to do. The tests read `meter` and share this header.
#ifndef METER_H
#define METER_H

#include <stdint.h>

enum {
    METER_TRANSFERS = 400,
    METER_NO_INTERRUPT = 0xFFFF,
};

// In the order of the GBA's KEYINPUT.
enum {
    METER_KEYS_SPEED = 0x003,    // A, B: SIOCNT's baud rate; or the fast clock, and double speed
    METER_KEY_LEADS = 0x004,     // SELECT: makes the clock; in multi-player mode the cable decides
    METER_KEY_HALTS = 0x008,     // START: sleeps through transfers, where it would poll
    METER_KEY_GPIO = 0x040,      // UP
    METER_KEY_NORMAL_8 = 0x100,  // R
    METER_KEY_NORMAL_32 = 0x200, // L; both together are UART, and neither is multi-player mode
};

struct meter_record {
    // Until the end, from the start; or from when it got ready, on a console that cannot see one.
    uint32_t cycles;
    uint16_t heard[4];
    uint16_t control;
    uint16_t interrupt_cycles; // from the end until IF showed it
};

struct meter {
    uint32_t unset_ram; // a word that nothing has written
    uint32_t count;
    struct meter_record records[METER_TRANSFERS];
};

// What a console sends as its `count`th word, before it is cut to size. Never all ones.
#define METER_WORD(sender, count) (0x5AC33C00UL | (uint8_t)((sender) << 6) | ((uint8_t)(count)&63U))

#endif
