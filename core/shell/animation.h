/* Chooses the picture and place of each actor from a game state. */
#ifndef CLASH_ANIMATION_H
#define CLASH_ANIMATION_H

#include "game/game.h"

void animate_actors(const struct game *state);

/* Strikes a spark, which the next few calls of animate_actors show. */
void animate_blow(const struct game *state);

#endif
