// The Game Boy's serial port at 8192 Hz, a byte at a time. Owns the port and TIMA.
#ifndef LINK_BYTE_H
#define LINK_BYTE_H

#include "hardware.h"

#include <stdbool.h>

// Rounds up to the 4096 Hz timer. At most 40 ms.
#define LINK_MS(ms) ((uint8_t)((ms)*41 / 10 + 1))

// `on_byte`, which may be NULL, runs in the serial interrupt after each transfer.
void link_open(irq_handler on_byte);
void link_close(void);

// Sends a byte on our own clock, now.
void link_send(uint8_t byte);

// Offers a byte for whenever the peer's clock comes.
void link_arm(uint8_t byte);

// Changes the byte on offer. A transfer in progress stays in step, and carries nonsense.
void link_replace(uint8_t byte);

bool link_busy(void);

// Whether the last transfer ended at least LINK_MS(ms) ago.
bool link_rested(uint8_t time);

// The byte received. While busy, what is left of ours followed by what has come of the peer's.
uint8_t link_byte(void);

#endif
