/* The names, health bars, round timer and rounds won, at the top of the screen. */
#ifndef CLASH_HUD_H
#define CLASH_HUD_H

#include "game/game.h"

enum {
    HUD_NAME_ROW = 0,
    HUD_BAR_ROW = 1,
};

/* Draws the names over empty bars, which then fill. */
void hud_reset(const struct game *state);

void hud_draw_rounds(const struct game *state);

/* Redraws only what has changed. The bars slide, so that is a cell or two. */
void hud_update(const struct game *state);

#endif
