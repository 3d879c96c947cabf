/* Shows a game state and sounds its events. It never writes to the state. */
#ifndef CLASH_VIEW_H
#define CLASH_VIEW_H

#include "game/game.h"

/* Call after game_start. `player` is the one who holds this console. */
void view_begin(const struct game *state, uint8_t player);

/* Call after each step. */
void view_draw(const struct game *state);

#endif
