/* Pictures in the making, and the shapes that they are made of. Coordinates are in pixels. */
#ifndef CONVERT_CANVAS_H
#define CONVERT_CANVAS_H

#include "source.h"

#include <stdint.h>

struct colour {
    bool opaque;
    uint8_t shade; /* On a Game Boy: 0 is white and 3 is black. */
    uint32_t rgb;
    uint32_t other_rgb; /* For the second of two equal fighters. */
};

struct point {
    double x, y;
};

enum {
    CANVAS_WIDTH = 240,
    CANVAS_HEIGHT = 160,
};

/* All zero is empty. */
struct canvas {
    struct colour pixels[CANVAS_HEIGHT][CANVAS_WIDTH];
};

/* The colour named by a word of a line, from the palette of that line's file. */
struct colour colour_named(const struct line *line, const char *name);
struct colour blend(struct colour from, struct colour to, double part);

/* Outside the canvas, these read nothing and write nothing. */
struct colour pixel_at(const struct canvas *canvas, int x, int y);
void plot(struct canvas *canvas, int x, int y, struct colour colour);

void fill_polygon(struct canvas *canvas, const struct point *corners, unsigned count,
                  struct colour colour);
void fill_ellipse(struct canvas *canvas, struct point centre, struct point radii,
                  struct colour colour);
/* A stroke with round ends, whose radius changes from one to the other. */
void fill_stroke(struct canvas *canvas, struct point from, struct point to, double from_radius,
                 double to_radius, struct colour colour);

/* Draws a block of palette keys about its centre, upright or turned a quarter to the left. */
void stamp(struct canvas *canvas, const struct block *bitmap, struct point centre, double zoom,
           bool turned);

/* Copies `layer` onto the canvas with an edge one pixel wide around it. */
void overlay(struct canvas *canvas, const struct canvas *layer, struct colour edge);

#endif
