/* `glyphs CODE` holds characters side by side, from that character code on. */
#include "draw.h"

#include <string.h>

enum {
    INK = '#'
};

static const struct line *find_row(const struct line *asker, char character, int y,
                                   const char **keys) {
    for (unsigned i = 0; i < blocks->len; i++) {
        const struct block *const strip = blocks->pdata[i];
        if (!starts_with(&strip->head, "glyphs")) {
            continue;
        }
        const int index = character - (int)number(&strip->head, 1);
        const struct line *const row = body_line(strip, (unsigned)y);
        if (index >= 0 && index < (int)row->count) {
            *keys = row->words[index];
            if (strlen(*keys) != GLYPH_SIZE) {
                reject(row, "a glyph is %d pixels wide", GLYPH_SIZE);
            }
            return row;
        }
    }
    reject(asker, "the font has no '%c'", character);
}

struct ink glyph_ink(const struct line *asker, char character) {
    struct ink ink = {0};
    for (int y = 0; y < GLYPH_SIZE; y++) {
        const char *keys;
        find_row(asker, character, y, &keys);
        for (int x = 0; x < GLYPH_SIZE; x++) {
            ink.pixels[y][x] = keys[x] == INK;
        }
    }
    return ink;
}

bool is_ink(const struct ink *ink, int x, int y) {
    return x >= 0 && x < GLYPH_SIZE && y >= 0 && y < GLYPH_SIZE && ink->pixels[y][x];
}

void draw_glyph(struct canvas *canvas, const struct line *asker, char character, bool edged) {
    const struct ink ink = glyph_ink(asker, character);
    for (int y = 0; y < GLYPH_SIZE; y++) {
        const char *keys;
        const struct line *const row = find_row(asker, character, y, &keys);
        for (int x = 0; x < GLYPH_SIZE; x++) {
            /* Ink takes its colour from its row. */
            const char key[] = {keys[x] == INK ? (char)('0' + y) : keys[x], '\0'};
            bool beside_ink = false;
            for (int i = 0; i < 9; i++) {
                beside_ink |= is_ink(&ink, x + i % 3 - 1, y + i / 3 - 1);
            }
            if (key[0] != '.') {
                plot(canvas, x, y, colour_named(row, key));
            } else {
                plot(canvas, x, y,
                     edged && beside_ink ? colour_named(row, "outline") : (struct colour){0});
            }
        }
    }
}
