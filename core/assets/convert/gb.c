/* Game Boy art, as core/gb/art.h describes it. */
#include "export.h"
#include "gb/art.h"

enum {
    FIRST_BANK = 2,
    BANKS = 4,
    BANK_SIZE = 0x4000,
    BLACK = 3,
};

static const struct console game_boy = {"gb", 1, 0};

struct output {
    GByteArray *banks[BANKS];
    GString *text;
    GString *table;
    unsigned effect_cells;
};

/* Stores bytes in the first bank with room, and appends their struct far_bytes to `text`. */
static void store(struct output *output, GString *text, const struct line *asker,
                  const GByteArray *bytes) {
    for (unsigned i = 0; i < BANKS; i++) {
        GByteArray *const bank = output->banks[i];
        if (bank->len + bytes->len <= BANK_SIZE) {
            g_string_append_printf(text, "{(const uint8_t *)0x%X, %u, %u}", BANK_SIZE + bank->len,
                                   FIRST_BANK + i, bytes->len / CHUNK_SIZE);
            g_byte_array_append(bank, bytes->data, bytes->len);
            return;
        }
    }
    reject(asker, "the art outgrows the Game Boy's %d banks", BANKS);
}

/* A sprite has transparency in place of one of the two greys. */
static unsigned sprite_value(struct colour colour) {
    static const unsigned values[] = {1, 2, 2, 3};
    return colour.opaque ? values[colour.shade] : 0;
}

static unsigned background_value(struct colour colour) {
    return colour.opaque ? colour.shade : BLACK;
}

static void append_rows(GByteArray *bytes, const struct canvas *canvas, struct cell corner,
                        int rows, unsigned (*value_of)(struct colour)) {
    for (int y = 0; y < rows; y++) {
        uint8_t planes[2] = {0, 0};
        for (int x = 0; x < GLYPH_SIZE; x++) {
            const unsigned value = value_of(pixel_at(canvas, corner.x + x, corner.y + y));
            planes[0] = (uint8_t)((unsigned)planes[0] << 1 | (value & 1));
            planes[1] = (uint8_t)((unsigned)planes[1] << 1 | value >> 1);
        }
        g_byte_array_append(bytes, planes, sizeof planes);
    }
}

static void take_picture(const struct drawing *picture, void *context) {
    struct output *const output = context;
    g_autoptr(GArray) cells = cut_into_cells(&picture->canvas, GLYPH_SIZE);
    g_autoptr(GByteArray) tiles = g_byte_array_new();
    const struct line *const place = &picture->source->head;
    const unsigned room = picture->pose ? POSE_CELLS : EFFECT_CELLS - output->effect_cells;
    if (cells->len == 0 || cells->len > room) {
        reject(place, "%s takes %u sprites on the Game Boy, where 1 to %u fit", picture->index,
               cells->len, room);
    }
    const gsize id = output->text->len;
    g_string_append_printf(output->text, "static const int8_t cells_%zu[] = {", id);
    for (unsigned i = 0; i < cells->len; i++) {
        const struct cell cell = g_array_index(cells, struct cell, i);
        append_rows(tiles, &picture->canvas, cell, CELL_HEIGHT, sprite_value);
        g_string_append_printf(output->text, "%d,%d,", cell.y - ORIGIN_Y, cell.x - ORIGIN_X);
    }
    g_string_append(output->text, "};\n");
    g_string_append_printf(output->table, "[%s] = {cells_%zu, %u, %u, ", picture->index, id,
                           cells->len, picture->pose ? 0 : output->effect_cells);
    store(output, output->table, place, tiles);
    g_string_append(output->table, "},\n");
    output->effect_cells += picture->pose ? 0 : cells->len;
}

static void export_backdrop(struct output *output, const struct block *backdrop) {
    g_autofree struct canvas *canvas = g_new0(struct canvas, 1);
    g_autoptr(GByteArray) tiles = g_byte_array_new();
    g_autoptr(GByteArray) map = g_byte_array_new();
    draw_backdrop(canvas, backdrop, &game_boy);
    for (int i = 0; i < MAP_ROWS * MAP_STRIDE; i++) {
        const struct cell corner = {i % MAP_STRIDE * GLYPH_SIZE, i / MAP_STRIDE * GLYPH_SIZE};
        uint8_t tile = 0;
        if (i % MAP_STRIDE < MAP_COLUMNS) {
            g_autoptr(GByteArray) rows = g_byte_array_new();
            append_rows(rows, canvas, corner, GLYPH_SIZE, background_value);
            tile = (uint8_t)intern_tile(tiles, rows->data, TILE_SIZE);
        }
        g_byte_array_append(map, &tile, 1);
    }
    if (tiles->len > BACKDROP_TILES * TILE_SIZE) {
        reject(&backdrop->head, "this takes %u different tiles on the Game Boy, where %d fit",
               tiles->len / TILE_SIZE, BACKDROP_TILES);
    }
    g_string_append_printf(output->text, "[%s] = {", constant("BACKDROP_", backdrop));
    store(output, output->text, &backdrop->head, tiles);
    g_string_append(output->text, ", ");
    store(output, output->text, &backdrop->head, map);
    g_string_append(output->text, "},\n");
}

static void export_font(struct output *output) {
    const struct line asker = {.path = "font.txt"};
    g_autofree struct canvas *canvas = g_new0(struct canvas, 1);
    g_autoptr(GByteArray) tiles = g_byte_array_new();
    for (int glyph = 0; glyph < FONT_GLYPHS; glyph++) {
        draw_glyph(canvas, &asker, (char)(FONT_FIRST + glyph), false);
        append_rows(tiles, canvas, (struct cell){0, 0}, GLYPH_SIZE, background_value);
    }
    g_string_append(output->text, "const struct far_bytes font_tiles = ");
    store(output, output->text, &asker, tiles);
    g_string_append(output->text, ";\n");
}

static void save_bank(const char *folder, unsigned bank, GByteArray *bytes) {
    g_autofree char *name = g_strdup_printf("gb_art.bank%u.c", bank);
    g_autofree char *declaration = g_strdup_printf("const uint8_t art_bank_%u", bank);
    GString *const text = begin_file("gb/art.h");
    if (bytes->len == 0) {
        g_byte_array_append(bytes, &(uint8_t){0}, 1);
    }
    append_bytes(text, declaration, bytes);
    save_file(folder, name, text);
    g_byte_array_unref(bytes);
}

void export_gb(const char *folder) {
    g_autoptr(GString) table = g_string_new(NULL);
    struct output output = {.text = begin_file("gb/art.h"), .table = table};
    for (unsigned i = 0; i < BANKS; i++) {
        output.banks[i] = g_byte_array_new();
    }
    for_each_picture(&game_boy, take_picture, &output);
    g_string_append_printf(output.text,
                           "const struct picture_data pictures[PICTURE_COUNT] = {\n%s};\n"
                           "const struct backdrop_data backdrops[BACKDROP_COUNT] = {\n",
                           table->str);
    g_autoptr(GPtrArray) scenes = blocks_of("backdrop");
    for (unsigned i = 0; i < scenes->len; i++) {
        export_backdrop(&output, scenes->pdata[i]);
    }
    g_string_append(output.text, "};\n");
    export_font(&output);
    save_file(folder, "gb_art.c", output.text);
    for (unsigned i = 0; i < BANKS; i++) {
        save_bank(folder, FIRST_BANK + i, output.banks[i]);
    }
}
