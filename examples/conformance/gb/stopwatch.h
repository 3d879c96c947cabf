// Loops whose turns take a known time, since the Game Boy's timer has only eight bits.
#ifndef GB_STOPWATCH_H
#define GB_STOPWATCH_H

#include <stdint.h>

enum {
    STOPWATCH_TURN_CYCLES = 36,
};

// Writes SC, and returns the turns until its start bit clears. Nothing bounds the wait.
uint16_t time_transfer(uint8_t control);
// The same straight after a write to DIV, so that the serial clock starts in a known phase.
uint16_t time_aligned_transfer(uint8_t control);
// Takes that many turns, from 1.
void spend_turns(uint16_t turns);

// Changes between single and double speed, on a Color.
void switch_speed(void);

#endif
