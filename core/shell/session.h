/* The linked session, whose state is the global `game`. */
#ifndef CLASH_SESSION_H
#define CLASH_SESSION_H

#include "game/game.h"

/* seed.c: resets `game`, the same way on both consoles. */
void session_begin(void);

/* session.c: offers this frame's keys to the netcode, and steps `game` if it has both pads. */
bool session_step(uint8_t keys);

#endif
