/* Round numbers, so that what a search writes reads as if a person had. */
#ifndef LSK_SEARCH_LADDER_H
#define LSK_SEARCH_LADDER_H

#include "base/platform.h"

/* 1, 2, 5, 10, 20, 50... from step 0. */
uint64_t lsk_ladder(uint32_t step);

/* The time that "Nus" means. */
lsk_time lsk_microseconds(uint64_t count);

#endif
