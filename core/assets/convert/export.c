#include "export.h"

#include <string.h>

const char *constant(const char *prefix, const struct block *block) {
    g_autofree char *capitals = g_ascii_strup(word(&block->head, 1), -1);
    g_autofree char *name = g_strconcat(prefix, g_strdelimit(capitals, "-", '_'), NULL);
    return g_intern_string(name);
}

void for_each_picture(const struct console *console,
                      void (*take)(const struct drawing *picture, void *context), void *context) {
    g_autoptr(GPtrArray) fighters = blocks_of("fighter");
    g_autoptr(GPtrArray) poses = blocks_of("pose");
    g_autoptr(GPtrArray) effects = blocks_of("effect");
    for (unsigned i = 0; i < effects->len; i++) {
        g_autofree struct drawing *picture = g_new0(struct drawing, 1);
        picture->source = effects->pdata[i];
        picture->index = constant("PICTURE_", picture->source);
        draw_effect(&picture->canvas, picture->source, console);
        take(picture, context);
    }
    for (unsigned i = 0; i < fighters->len * poses->len; i++) {
        g_autofree struct drawing *picture = g_new0(struct drawing, 1);
        picture->source = fighters->pdata[i / poses->len];
        picture->pose = poses->pdata[i % poses->len];
        g_autofree char *index =
            g_strdup_printf("%s * POSE_COUNT + %s", constant("FIGHTER_", picture->source),
                            constant("POSE_", picture->pose));
        picture->index = index;
        draw_fighter(&picture->canvas, picture->source, picture->pose, console);
        take(picture, context);
    }
}

/* Lets a cut be tried cheaply. */
struct silhouette {
    uint16_t strips[CANVAS_HEIGHT][CANVAS_WIDTH]; /* A bit for each of 16 pixels from there down. */
};

static GArray *cut_from(const struct silhouette *silhouette, int width, int top) {
    GArray *const cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    for (int y = top; y < CANVAS_HEIGHT; y += CELL_HEIGHT) {
        for (int x = 0; x < CANVAS_WIDTH; x++) {
            if (silhouette->strips[y][x]) {
                const struct cell cell = {x, y};
                g_array_append_val(cells, cell);
                x += width - 1;
            }
        }
    }
    return cells;
}

GArray *cut_into_cells(const struct canvas *canvas, int width) {
    g_autofree struct silhouette *silhouette = g_new(struct silhouette, 1);
    for (int x = 0; x < CANVAS_WIDTH; x++) {
        uint16_t strip = 0;
        for (int y = CANVAS_HEIGHT - 1; y >= 0; y--) {
            strip = (uint16_t)(strip << 1 | canvas->pixels[y][x].opaque);
            silhouette->strips[y][x] = strip;
        }
    }
    GArray *best = cut_from(silhouette, width, 0);
    for (int top = 1; top < CELL_HEIGHT; top++) {
        g_autoptr(GArray) cells = cut_from(silhouette, width, top);
        if (cells->len < best->len) {
            g_array_unref(best);
            best = g_array_ref(cells);
        }
    }
    return best;
}

unsigned intern_tile(GByteArray *tiles, const uint8_t *tile, unsigned size) {
    unsigned index = 0;
    while (index * size < tiles->len && memcmp(tiles->data + index * size, tile, size) != 0) {
        index++;
    }
    if (index * size == tiles->len) {
        g_byte_array_append(tiles, tile, size);
    }
    return index;
}

GString *begin_file(const char *header) {
    GString *const text = g_string_new("/* Generated from core/assets. */\n");
    g_string_append_printf(text, "#include \"%s\"\n", header);
    static const char *const counts[][2] = {
        {"fighter", "FIGHTER_KINDS"},
        {"pose", "POSE_COUNT"},
        {"tune", "TUNE_COUNT"},
        {"backdrop", "BACKDROP_COUNT"},
        {"effect", "PICTURE_COUNT - PICTURE_FIRST_EFFECT"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(GPtrArray) found = blocks_of(counts[i][0]);
        g_string_append_printf(text,
                               "_Static_assert(%s == %u, \"one %s for each name in assets.h\");\n",
                               counts[i][1], found->len, counts[i][0]);
    }
    return text;
}

void append_bytes(GString *text, const char *declaration, const GByteArray *bytes) {
    enum {
        BYTES_PER_LINE = 24
    };
    g_string_append_printf(text, "%s[] = {", declaration);
    for (unsigned i = 0; i < bytes->len; i++) {
        g_string_append_printf(text, "%s%u,", i % BYTES_PER_LINE ? "" : "\n", bytes->data[i]);
    }
    g_string_append(text, "\n};\n");
}

void save_file(const char *folder, const char *name, GString *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text->str, -1, &error)) {
        reject(&(struct line){.path = path}, "%s", error->message);
    }
    g_string_free(text, TRUE);
}
