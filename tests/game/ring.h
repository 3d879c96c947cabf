/* A fight to set up and watch. Player 1 starts on the left. */
#ifndef TEST_RING_H
#define TEST_RING_H

#include "game/rules.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

extern struct fighter *const p1;
extern struct fighter *const p2;

/* Steps `game` with both pads held, and returns every event on the way. */
uint8_t hold(unsigned ticks, uint8_t pad_1, uint8_t pad_2);

/* Steps with no keys until that phase, and fails if it does not come. */
void wait_for(uint8_t phase);

/* The first tick of a versus fight, with the fighters that far apart in mid-arena. */
void face_off(uint8_t kind_1, uint8_t kind_2, uint8_t gap);

#endif
