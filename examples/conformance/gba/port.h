// What the GBA's checks share.
#ifndef GBA_PORT_H
#define GBA_PORT_H

#include "console.h"
#include "serial.h"
#include "suite.h"

enum {
    CALL = 0xCA11,
    ANSWER = 0xA25E,
    // What timing a transfer by polling may add to it.
    POLLING_CYCLES = 48,
};

void spend_cycles(uint32_t cycles);
// Writes SIOCNT, and returns the cycles until its start bit clears, or a beat's worth.
uint32_t time_transfer(uint16_t control);

// Enters a mode that SIOCNT selects, afresh, with no interrupt pending.
void enter_mode(uint16_t control);
// The same on the next beat.
void set_up(uint16_t control);

// unplugged.c: an external clock that never comes, for over ten seconds.
void check_patience(void);

#endif
