/* Text on background 0, the backdrop on background 1, and the actors as sprites. */
#include "gba/art.h"
#include "gba/devices.h"

#include <stddef.h>

enum {
    FLOOR_LINE = 150,

    /* Offsets in video RAM, in halfwords. */
    BACKDROP_TILES = 0x0000,
    FONT_TILES = 0x6000,
    TEXT_MAP = 0x7800,
    BACKDROP_MAP = 0x7C00,
    SPRITE_TILES = 0x8000,
    SPRITE_COLOURS = 256,
    TILES_PER_CELL = 4,
    CELL_HALFWORDS = 64,

    DISPLAY = 0x1340,        /* Mode 0, backgrounds 0 and 1, sprites with tiles in a row. */
    TEXT_LAYER = 0x1E0C,     /* Map 30, tiles 3, in front of the sprites. */
    BACKDROP_LAYER = 0x1F82, /* Map 31, tiles 0, 256 colours, behind them. */
    DARKEN_ALL = 0x00FF,
    BLACK = 16,
    FADE_STEP = 2,
    FONT_PALETTE = 0xF000,
    SPRITE_HIDDEN = 0x0200,
    SPRITE_16_BY_16 = 0x4000,
    SPRITE_MIRRORED = 0x1000,
    SPRITE_BEHIND_TEXT = 0x0400,
    SPRITE_COUNT = 128,
    DMA_WORDS = 0x8400,
    /* DMA holds the CPU, so a long copy goes in pieces that let the link's interrupts in. */
    DMA_PIECE = 512,
};

static const struct backdrop_data *next_backdrop;
static uint16_t darkness = BLACK;
static _Alignas(4) uint16_t text_map[TEXT_ROWS][MAP_STRIDE];
static uint32_t changed_rows;
static const struct picture_data *loaded[ACTOR_COUNT];
static unsigned sprites_shown = SPRITE_COUNT;

static void upload(volatile uint16_t *to, const void *from, uint32_t size) {
    __asm__ volatile("" ::: "memory");
    for (uint32_t done = 0; done < size; done += DMA_PIECE) {
        REG_DMASAD(3) = (uintptr_t)from + done;
        REG_DMADAD(3) = (uintptr_t)to + done;
        REG_DMACNT_L(3) = (uint16_t)((size - done < DMA_PIECE ? size - done : DMA_PIECE) / 4);
        REG_DMACNT_H(3) = DMA_WORDS;
    }
}

void video_init(void) {
    upload(VRAM + FONT_TILES, font.tiles.data, font.tiles.size);
    upload(PALETTE_RAM + BACKDROP_COLOURS, font.colours.data, font.colours.size);
    for (unsigned i = 0; i < ACTOR_COUNT; i++) {
        actors[i].picture = PICTURE_NONE;
    }
    REG_BGCNT(0) = TEXT_LAYER;
    REG_BGCNT(1) = BACKDROP_LAYER;
    REG_BLDCNT = DARKEN_ALL;
    REG_BLDY = BLACK;
    REG_DISPCNT = DISPLAY;
}

void video_backdrop(uint8_t backdrop) {
    next_backdrop = &backdrops[backdrop];
    for (uint8_t row = 0; row < TEXT_ROWS; row++) {
        video_erase_row(row);
    }
}

static void put_tile(unsigned column, unsigned row, unsigned tile) {
    text_map[row][column] = (uint16_t)(FONT_PALETTE | tile);
    changed_rows |= 1U << row;
}

void video_glyph(uint8_t column, uint8_t row, uint8_t glyph) {
    put_tile(column, row, glyph - (unsigned)GLYPH_FIRST);
}

void video_text(uint8_t column, uint8_t row, const char *text) {
    while (*text) {
        video_glyph(column++, row, (uint8_t)*text++);
    }
}

void video_erase_row(uint8_t row) {
    for (unsigned column = 0; column < TEXT_COLUMNS; column++) {
        put_tile(column, row, 0);
    }
}

void video_banner(const char *text, uint8_t length) {
    video_erase_row(BANNER_ROW);
    video_erase_row(BANNER_ROW + 1);
    for (unsigned column = TEXT_COLUMNS / 2U - length; *text; column += 2) {
        const unsigned first = GLYPH_COUNT + 4U * (unsigned)(*text++ - GLYPH_FIRST);
        for (unsigned quarter = 0; quarter < 4; quarter++) {
            put_tile(column + quarter % 2, BANNER_ROW + quarter / 2, first + quarter);
        }
    }
}

/* Each actor has its own tiles and palette. Returns the next free sprite. */
static unsigned show_actor(unsigned name, unsigned sprite) {
    const struct actor *const actor = &actors[name];
    const struct picture_data *const picture = &pictures[actor->picture];
    const unsigned first_cell = name * PICTURE_CELLS;
    const unsigned palette_size = picture->colours.size / 2;
    if (picture != loaded[name]) {
        loaded[name] = picture;
        upload(VRAM + SPRITE_TILES + first_cell * CELL_HALFWORDS, picture->tiles.data,
               picture->tiles.size);
    }
    upload(PALETTE_RAM + SPRITE_COLOURS + name * SMALL_PALETTE,
           picture->colours.data + (actor->style & STYLE_OTHER_COLOURS ? palette_size : 0),
           palette_size);

    const bool mirrored = actor->style & STYLE_MIRRORED;
    const int x = TO_PIXELS(actor->x);
    const int y = FLOOR_LINE - TO_PIXELS(actor->y);
    const int8_t *corner = (const int8_t *)picture->corners.data;
    for (unsigned cell = 0; cell < picture->corners.size / 2; cell++, corner += 2) {
        volatile uint16_t *const attributes = OAM + 4 * sprite++;
        const int left = mirrored ? x - corner[1] - CELL_SIZE : x + corner[1];
        attributes[0] = (uint8_t)(y + corner[0]);
        attributes[1] =
            (uint16_t)((left & 0x1FF) | SPRITE_16_BY_16 | (mirrored ? SPRITE_MIRRORED : 0));
        attributes[2] =
            (uint16_t)((first_cell + cell) * TILES_PER_CELL | SPRITE_BEHIND_TEXT | name << 12);
    }
    return sprite;
}

static void show_actors(void) {
    unsigned sprite = 0;
    for (unsigned name = 0; name < ACTOR_COUNT; name++) {
        if (actors[name].picture != PICTURE_NONE) {
            sprite = show_actor(name, sprite);
        }
    }
    for (unsigned unused = sprite; unused < sprites_shown; unused++) {
        OAM[4 * unused] = SPRITE_HIDDEN;
    }
    sprites_shown = sprite;
}

void video_show_frame(void) {
    if (next_backdrop) {
        darkness = BLACK;
    } else if (darkness) {
        darkness -= FADE_STEP;
    }
    REG_BLDY = darkness;
    if (actors_changed) {
        actors_changed = false;
        show_actors();
    }
    for (unsigned row = 0; changed_rows; row++, changed_rows >>= 1) {
        if (changed_rows & 1) {
            upload(VRAM + TEXT_MAP + row * MAP_STRIDE, text_map[row], sizeof text_map[row]);
        }
    }
    if (next_backdrop) {
        upload(PALETTE_RAM, next_backdrop->colours.data, next_backdrop->colours.size);
        upload(VRAM + BACKDROP_MAP, next_backdrop->map.data, next_backdrop->map.size);
        upload(VRAM + BACKDROP_TILES, next_backdrop->tiles.data, next_backdrop->tiles.size);
        next_backdrop = NULL;
    }
}
