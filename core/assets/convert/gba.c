/* GBA art, as core/gba/art.h describes it. */
#include "export.h"
#include "gba/art.h"

static const struct console advance = {"gba", 1.5, 34};

/* Entry 0 is transparent. */
struct palette {
    unsigned count;
    unsigned limit;
    uint16_t colours[BACKDROP_COLOURS];
    uint16_t other_colours[BACKDROP_COLOURS];
};

struct output {
    GString *text;
    GString *table;
};

static uint16_t rgb555(uint32_t rgb) {
    return (uint16_t)((rgb >> 19 & 31) | (rgb >> 11 & 31) << 5 | (rgb >> 3 & 31) << 10);
}

static uint8_t index_of(struct palette *palette, struct colour colour, const struct line *asker) {
    if (!colour.opaque) {
        return 0;
    }
    const uint16_t own = rgb555(colour.rgb);
    const uint16_t other = rgb555(colour.other_rgb);
    for (unsigned i = 1; i <= palette->count; i++) {
        if (palette->colours[i] == own && palette->other_colours[i] == other) {
            return (uint8_t)i;
        }
    }
    if (++palette->count == palette->limit) {
        reject(asker, "this has more than %u colours on the GBA", palette->limit - 1);
    }
    palette->colours[palette->count] = own;
    palette->other_colours[palette->count] = other;
    return (uint8_t)palette->count;
}

static void append_halfword(GByteArray *bytes, unsigned value) {
    const uint8_t little_endian[] = {(uint8_t)value, (uint8_t)(value >> 8)};
    g_byte_array_append(bytes, little_endian, sizeof little_endian);
}

static void append_colours(GByteArray *bytes, const uint16_t *colours, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        append_halfword(bytes, colours[i]);
    }
}

/* A square of 16-colour tiles, row by row, with the canvas enlarged `zoom` times. */
static void append_square(GByteArray *bytes, const struct canvas *canvas, struct cell corner,
                          int tiles_across, int zoom, struct palette *palette,
                          const struct line *asker) {
    enum {
        TILE_PIXELS = GLYPH_SIZE * GLYPH_SIZE
    };
    for (int i = 0; i < tiles_across * tiles_across * TILE_PIXELS; i += 2) {
        const int tile = i / TILE_PIXELS;
        const int x = tile % tiles_across * GLYPH_SIZE + i % GLYPH_SIZE;
        const int y = corner.y + (tile / tiles_across * GLYPH_SIZE + i % TILE_PIXELS / 8) / zoom;
        const uint8_t left = index_of(palette, pixel_at(canvas, corner.x + x / zoom, y), asker);
        const uint8_t right =
            index_of(palette, pixel_at(canvas, corner.x + (x + 1) / zoom, y), asker);
        g_byte_array_append(bytes, &(uint8_t){(uint8_t)(left | right << 4)}, 1);
    }
}

/* Defines an array, and appends its struct bytes to the table. */
static void store(struct output *output, const GByteArray *bytes) {
    const gsize id = output->text->len;
    g_autofree char *declaration =
        g_strdup_printf("static _Alignas(4) const uint8_t bytes_%zu", id);
    append_bytes(output->text, declaration, bytes);
    g_string_append_printf(output->table, "{bytes_%zu, %u}, ", id, bytes->len);
}

static void take_picture(const struct drawing *picture, void *context) {
    struct output *const output = context;
    const struct line *const place = &picture->source->head;
    struct palette palette = {.limit = SMALL_PALETTE};
    g_autoptr(GArray) cells = cut_into_cells(&picture->canvas, CELL_SIZE);
    g_autoptr(GByteArray) corners = g_byte_array_new();
    g_autoptr(GByteArray) tiles = g_byte_array_new();
    g_autoptr(GByteArray) colours = g_byte_array_new();
    if (cells->len == 0 || cells->len > PICTURE_CELLS) {
        reject(place, "%s takes %u sprites on the GBA, where 1 to %d fit", picture->index,
               cells->len, PICTURE_CELLS);
    }
    for (unsigned i = 0; i < cells->len; i++) {
        const struct cell cell = g_array_index(cells, struct cell, i);
        const uint8_t corner[] = {(uint8_t)(cell.y - ORIGIN_Y), (uint8_t)(cell.x - ORIGIN_X)};
        g_byte_array_append(corners, corner, sizeof corner);
        append_square(tiles, &picture->canvas, cell, 2, 1, &palette, place);
    }
    append_colours(colours, palette.colours, SMALL_PALETTE);
    append_colours(colours, palette.other_colours, SMALL_PALETTE);
    g_string_append_printf(output->table, "[%s] = {", picture->index);
    store(output, corners);
    store(output, tiles);
    store(output, colours);
    g_string_append(output->table, "},\n");
}

static void export_backdrop(struct output *output, const struct block *backdrop) {
    struct palette palette = {.limit = BACKDROP_COLOURS};
    g_autofree struct canvas *canvas = g_new0(struct canvas, 1);
    g_autoptr(GByteArray) tiles = g_byte_array_new();
    g_autoptr(GByteArray) map = g_byte_array_new();
    g_autoptr(GByteArray) colours = g_byte_array_new();
    draw_backdrop(canvas, backdrop, &advance);
    for (int i = 0; i < CANVAS_HEIGHT / GLYPH_SIZE * MAP_STRIDE; i++) {
        uint8_t tile[GLYPH_SIZE * GLYPH_SIZE];
        for (int j = 0; j < (int)sizeof tile; j++) {
            const int x = i % MAP_STRIDE * GLYPH_SIZE + j % GLYPH_SIZE;
            const int y = i / MAP_STRIDE * GLYPH_SIZE + j / GLYPH_SIZE;
            tile[j] = index_of(&palette, pixel_at(canvas, x, y), &backdrop->head);
        }
        append_halfword(map, intern_tile(tiles, tile, sizeof tile));
    }
    append_colours(colours, palette.colours, BACKDROP_COLOURS);
    g_string_append_printf(output->table, "[%s] = {", constant("BACKDROP_", backdrop));
    store(output, tiles);
    store(output, map);
    store(output, colours);
    g_string_append(output->table, "},\n");
}

static void export_font(struct output *output) {
    const struct line asker = {.path = "font.txt"};
    struct palette palette = {.limit = SMALL_PALETTE};
    g_autofree struct canvas *canvas = g_new0(struct canvas, 1);
    g_autoptr(GByteArray) tiles = g_byte_array_new();
    g_autoptr(GByteArray) colours = g_byte_array_new();
    for (int zoom = 1; zoom <= 2; zoom++) {
        for (int glyph = 0; glyph < FONT_GLYPHS; glyph++) {
            draw_glyph(canvas, &asker, (char)(FONT_FIRST + glyph), true);
            append_square(tiles, canvas, (struct cell){0, 0}, zoom, zoom, &palette, &asker);
        }
    }
    append_colours(colours, palette.colours, SMALL_PALETTE);
    g_string_append(output->table, "const struct font_data font = {");
    store(output, tiles);
    store(output, colours);
    g_string_append(output->table, "};\n");
}

void export_gba(const char *folder) {
    g_autoptr(GString) table =
        g_string_new("const struct picture_data pictures[PICTURE_COUNT] = {\n");
    struct output output = {begin_file("gba/art.h"), table};
    for_each_picture(&advance, take_picture, &output);
    g_string_append(table, "};\nconst struct backdrop_data backdrops[BACKDROP_COUNT] = {\n");
    g_autoptr(GPtrArray) scenes = blocks_of("backdrop");
    for (unsigned i = 0; i < scenes->len; i++) {
        export_backdrop(&output, scenes->pdata[i]);
    }
    g_string_append(table, "};\n");
    export_font(&output);
    save_file(folder, "gba_art.c", g_string_append(output.text, table->str));
}
