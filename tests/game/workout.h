/* Plays the engine through versus matches and ladders, and sums every byte of every state. The
 * host and both consoles must get the same sum. */
#ifndef TEST_WORKOUT_H
#define TEST_WORKOUT_H

#include <stdint.h>

struct workout {
    uint16_t sum;
    uint16_t sum_of_sums;
    uint16_t matches;
};

void work_out(struct workout *result);

#endif
