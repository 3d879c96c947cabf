/* The screens around the engine: title, connecting, link errors and the ladder. */
#ifndef CLASH_SCREENS_H
#define CLASH_SCREENS_H

#include <stdint.h>

enum screen {
    SCREEN_TITLE,
    SCREEN_CONNECTING,
    SCREEN_VERSUS,
    SCREEN_LADDER,
    SCREEN_LADDER_OVER,
    SCREEN_LINK_ERROR,
};

/* An enum screen, for scenarios to read. */
extern uint8_t screen;

void screens_start(void);
void screens_frame(uint8_t keys);

#endif
