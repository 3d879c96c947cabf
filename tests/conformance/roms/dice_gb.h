// Random numbers whose seed is unset RAM, so run the ROM with the `ram-noise` fault.
#ifndef ROMS_DICE_GB_H
#define ROMS_DICE_GB_H

#include <stdint.h>

static uint16_t state;

static void seed_dice(void) {
    state = *(volatile uint16_t *)0xC000U | 1;
}

static uint8_t draw(void) {
    state ^= (uint16_t)(state << 7);
    state ^= state >> 9;
    state ^= (uint16_t)(state << 8);
    return (uint8_t)state;
}

#endif
