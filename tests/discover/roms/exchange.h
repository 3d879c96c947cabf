/* A blocking exchange of one word in multi-player mode, with no protection. */
#ifndef DISCOVER_EXCHANGE_H
#define DISCOVER_EXCHANGE_H

#include "hardware.h"

enum {
    MOST_PLAYERS = 4,
    NOBODY = 0xFFFF,
    PAD_A = 0x01,
    PAD_RIGHT = 0x10,
    PAD_LEFT = 0x20,
    PAD_UP = 0x40,
    PAD_DOWN = 0x80,
};

/* Frames since every console answered. */
extern volatile uint16_t linked_frames;
/* What the last transfer brought. */
extern volatile uint16_t inbox[MOST_PLAYERS];

/* Returns this console's slot once all are there. */
uint32_t join(void);
void exchange(uint16_t word);
uint16_t read_pad(void);

#endif
