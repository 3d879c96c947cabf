/* Writes the C sources that the ROMs compile. */
#ifndef CONVERT_EXPORT_H
#define CONVERT_EXPORT_H

#include "draw.h"

/* gb.c, gba.c and tunes.c */
void export_gb(const char *folder);
void export_gba(const char *folder);
void export_tunes(const char *folder);

/* The rest is what they share. */

/* A fighter in a pose, or an effect. */
struct drawing {
    const struct block *source; /* The fighter or the effect. */
    const struct block *pose;   /* NULL for an effect. */
    const char *index;          /* Its enum picture, as C. */
    struct canvas canvas;
};

void for_each_picture(const struct console *console,
                      void (*take)(const struct drawing *picture, void *context), void *context);

/* The top left corner of a hardware sprite, on the canvas. */
struct cell {
    int x, y;
};

enum {
    CELL_HEIGHT = 16
};

/* Covers a picture with few cells of that width. The caller frees the array. */
GArray *cut_into_cells(const struct canvas *canvas, int width);

/* The number of a tile among `tiles`, to which it is added if new. */
unsigned intern_tile(GByteArray *tiles, const uint8_t *tile, unsigned size);

/* PREFIX and a block's name in capitals, as in assets.h. */
const char *constant(const char *prefix, const struct block *block);

/* Starts a C file, which will not compile if the sources lack something that assets.h names. */
GString *begin_file(const char *header);
void append_bytes(GString *text, const char *declaration, const GByteArray *bytes);
/* Frees `text`. */
void save_file(const char *folder, const char *name, GString *text);

#endif
