// Random numbers whose seed is unset RAM, so run the ROM with the `ram-noise` fault.
#ifndef ROMS_DICE_GBA_H
#define ROMS_DICE_GBA_H

#include <stdint.h>

static uint32_t state;

static void seed_dice(void) {
    state = *(volatile uint32_t *)0x02030000 | 1;
}

static uint32_t draw(void) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

#endif
