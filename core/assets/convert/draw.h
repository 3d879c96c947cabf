/* Turns blocks of source into canvases, for one console. */
#ifndef CONVERT_DRAW_H
#define CONVERT_DRAW_H

#include "canvas.h"

struct console {
    const char *name; /* "gb" or "gba" */
    double scale;     /* Its pixels for each Game Boy pixel. */
    double top;       /* The line of a backdrop that is at the top of its screen. */
};

/* Where on a canvas a fighter's feet, or an effect's centre, are drawn. */
enum {
    ORIGIN_X = 120,
    ORIGIN_Y = 120,
    GLYPH_SIZE = 8,
    FONT_FIRST = ' ',
    FONT_GLYPHS = 64,
};

/* scene.c */
void draw_backdrop(struct canvas *canvas, const struct block *backdrop,
                   const struct console *console);
void draw_effect(struct canvas *canvas, const struct block *effect, const struct console *console);

/* puppet.c */
void draw_fighter(struct canvas *canvas, const struct block *fighter, const struct block *pose,
                  const struct console *console);

/* font.c */
struct ink {
    bool pixels[GLYPH_SIZE][GLYPH_SIZE];
};

struct ink glyph_ink(const struct line *asker, char character);
bool is_ink(const struct ink *ink, int x, int y);
/* In the canvas's top left corner. */
void draw_glyph(struct canvas *canvas, const struct line *asker, char character, bool edged);

#endif
