/* The Game Boy's art, as the converter writes it. Tiles and maps lie in ROM banks 2 and up. */
#ifndef CLASH_GB_ART_H
#define CLASH_GB_ART_H

#include "assets/assets.h"

/* Video RAM is shared out thus: sprite tiles hold the effects and three poses of each fighter,
 * then come the font and one backdrop. A cell is a sprite of 8 by 16 pixels. */
enum {
    EFFECT_CELLS = 24,
    POSE_CELLS = 12,
    POSE_SLOTS = 3,
    BACKDROP_TILES = 127,
    TILE_SIZE = 16,
    CHUNK_SIZE = 8, /* What one horizontal blank has time for. */
    MAP_COLUMNS = 20,
    MAP_ROWS = 18,
    MAP_STRIDE = 32,
};

struct far_bytes {
    const uint8_t *address; /* A multiple of CHUNK_SIZE. */
    uint8_t bank;
    uint8_t chunks;
};

struct picture_data {
    const int8_t *corners; /* Each cell's y and x, from the actor's place. */
    uint8_t cells;
    uint8_t first_cell; /* Where an effect stays in video RAM. */
    struct far_bytes tiles;
};

struct backdrop_data {
    struct far_bytes tiles;
    struct far_bytes map;
};

extern const struct picture_data pictures[PICTURE_COUNT];
extern const struct backdrop_data backdrops[BACKDROP_COUNT];
extern const struct far_bytes font_tiles;

#endif
