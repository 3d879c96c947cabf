#include "canvas.h"

#include <math.h>
#include <string.h>

static uint32_t rgb_at(const struct line *line, unsigned index) {
    guint64 rgb;
    if (!g_ascii_string_to_unsigned(word(line, index), 16, 0, 0xFFFFFF, &rgb, NULL)) {
        reject(line, "'%s' is not a colour such as ff8000", word(line, index));
    }
    return (uint32_t)rgb;
}

/* KEY NAME SHADE RGB [OTHER_RGB] */
static struct colour read_colour(const struct line *entry) {
    const double shade = number(entry, 2);
    if (shade < 0 || shade > 3) {
        reject(entry, "a shade is 0, 1, 2 or 3");
    }
    return (struct colour){true, (uint8_t)shade, rgb_at(entry, 3),
                           rgb_at(entry, entry->count > 4 ? 4 : 3)};
}

struct colour colour_named(const struct line *line, const char *name) {
    for (unsigned i = 0; i < blocks->len; i++) {
        const struct block *const block = blocks->pdata[i];
        if (block->head.path != line->path || !starts_with(&block->head, "palette")) {
            continue;
        }
        for (unsigned j = 0; j < block->body->len; j++) {
            const struct line *const entry = body_line(block, j);
            if (starts_with(entry, name) || g_str_equal(word(entry, 1), name)) {
                return read_colour(entry);
            }
        }
    }
    reject(line, "this file's palette has no '%s'", name);
}

struct colour blend(struct colour from, struct colour to, double part) {
    uint32_t rgb = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double level =
            (from.rgb >> shift & 0xFF) * (1 - part) + (to.rgb >> shift & 0xFF) * part;
        rgb |= (uint32_t)lround(level) << shift;
    }
    return (struct colour){true, part < 0.5 ? from.shade : to.shade, rgb, rgb};
}

static bool is_inside(int x, int y) {
    return x >= 0 && x < CANVAS_WIDTH && y >= 0 && y < CANVAS_HEIGHT;
}

struct colour pixel_at(const struct canvas *canvas, int x, int y) {
    return is_inside(x, y) ? canvas->pixels[y][x] : (struct colour){0};
}

void plot(struct canvas *canvas, int x, int y, struct colour colour) {
    if (is_inside(x, y)) {
        canvas->pixels[y][x] = colour;
    }
}

/* Shapes cover the pixels whose centres they contain. */
static bool polygon_contains(const struct point *corners, unsigned count, double x, double y) {
    bool inside = false;
    for (unsigned i = 0; i < count; i++) {
        const struct point a = corners[i];
        const struct point b = corners[(i + 1) % count];
        if ((a.y > y) != (b.y > y) && x < a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y)) {
            inside = !inside;
        }
    }
    return inside;
}

void fill_polygon(struct canvas *canvas, const struct point *corners, unsigned count,
                  struct colour colour) {
    struct point low = {CANVAS_WIDTH, CANVAS_HEIGHT};
    struct point high = {0, 0};
    for (unsigned i = 0; i < count; i++) {
        low = (struct point){fmin(low.x, corners[i].x), fmin(low.y, corners[i].y)};
        high = (struct point){fmax(high.x, corners[i].x), fmax(high.y, corners[i].y)};
    }
    for (int y = (int)low.y; y < high.y; y++) {
        for (int x = (int)low.x; x < high.x; x++) {
            if (polygon_contains(corners, count, x + 0.5, y + 0.5)) {
                plot(canvas, x, y, colour);
            }
        }
    }
}

void fill_ellipse(struct canvas *canvas, struct point centre, struct point radii,
                  struct colour colour) {
    for (int y = (int)(centre.y - radii.y); y < centre.y + radii.y; y++) {
        for (int x = (int)(centre.x - radii.x); x < centre.x + radii.x; x++) {
            const double across = (x + 0.5 - centre.x) / radii.x;
            const double down = (y + 0.5 - centre.y) / radii.y;
            if (across * across + down * down <= 1) {
                plot(canvas, x, y, colour);
            }
        }
    }
}

void fill_stroke(struct canvas *canvas, struct point from, struct point to, double from_radius,
                 double to_radius, struct colour colour) {
    const int steps = 1 + (int)(4 * (fabs(to.x - from.x) + fabs(to.y - from.y)));
    for (int step = 0; step <= steps; step++) {
        const double part = (double)step / steps;
        const double radius = from_radius + (to_radius - from_radius) * part;
        const struct point centre = {from.x + (to.x - from.x) * part,
                                     from.y + (to.y - from.y) * part};
        fill_ellipse(canvas, centre, (struct point){radius, radius}, colour);
    }
}

void stamp(struct canvas *canvas, const struct block *bitmap, struct point centre, double zoom,
           bool turned) {
    const int width = (int)(zoom * (double)strlen(word(body_line(bitmap, 0), 0)));
    const int height = (int)(zoom * bitmap->body->len);
    for (int y = 0; y < height; y++) {
        const struct line *const row = body_line(bitmap, (unsigned)(y / zoom));
        if (strlen(word(row, 0)) != strlen(word(body_line(bitmap, 0), 0))) {
            reject(row, "this row is not as long as the first");
        }
        for (int x = 0; x < width; x++) {
            const char key[] = {word(row, 0)[(int)(x / zoom)], '\0'};
            const int right = turned ? y - height / 2 : x - width / 2;
            const int down = turned ? width / 2 - x : y - height / 2;
            if (key[0] != '.') {
                plot(canvas, (int)lround(centre.x) + right, (int)lround(centre.y) + down,
                     colour_named(row, key));
            }
        }
    }
}

void overlay(struct canvas *canvas, const struct canvas *layer, struct colour edge) {
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            if (layer->pixels[y][x].opaque) {
                plot(canvas, x, y - 1, edge);
                plot(canvas, x, y + 1, edge);
                plot(canvas, x - 1, y, edge);
                plot(canvas, x + 1, y, edge);
            }
        }
    }
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            if (layer->pixels[y][x].opaque) {
                canvas->pixels[y][x] = layer->pixels[y][x];
            }
        }
    }
}
