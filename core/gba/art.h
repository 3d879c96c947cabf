/* The GBA's art, as the converter writes it. */
#ifndef CLASH_GBA_ART_H
#define CLASH_GBA_ART_H

#include "assets/assets.h"

enum {
    CELL_SIZE = 16, /* A cell is a square sprite of 16 colours. */
    PICTURE_CELLS = 24,
    SMALL_PALETTE = 16,
    BACKDROP_COLOURS = 240, /* The font has the rest. */
    MAP_STRIDE = 32,
};

/* Aligned to a word. */
struct bytes {
    const uint8_t *data;
    uint32_t size;
};

struct picture_data {
    struct bytes corners; /* Each cell's y and x, signed, from the actor's place. */
    struct bytes tiles;
    struct bytes colours; /* Two palettes: see STYLE_OTHER_COLOURS. */
};

struct backdrop_data {
    struct bytes tiles; /* Of 256 colours. */
    struct bytes map;
    struct bytes colours;
};

struct font_data {
    struct bytes tiles; /* A tile for each glyph, and then four for each at twice the size. */
    struct bytes colours;
};

extern const struct picture_data pictures[PICTURE_COUNT];
extern const struct backdrop_data backdrops[BACKDROP_COUNT];
extern const struct font_data font;

#endif
