/* The background, and the order of a frame's drawing. The screen stays on, so that the game and the
 * link never miss a beat: whatever must go to video RAM goes in the time that each frame has to
 * spare. */
#include "gb/blit.h"
#include "gb/devices.h"
#include "shell/meter.h"

#define FONT_TILES ((uint8_t *)0x8C00)
#define BACKDROP_TILE_RAM ((uint8_t *)0x9000)
#define MAP_RAM ((uint8_t *)0x9800)

enum {
    LCD_ON = 0x80,
    LCD_MODE = 0x87, /* On, with the background and sprites of 8 by 16. */
    FONT_OFFSET = 0xC0 - GLYPH_FIRST,
    VISIBLE_LINES = 144,
    ROW_CHUNKS = 3,
    LINES_PER_ROW = 10, /* To restore a row and copy it. */
    BRIGHT = 3,
};

enum row_state {
    ROW_SHOWN,
    ROW_CHANGED, /* In the shadow map, and not yet in video RAM. */
    ROW_ERASED,  /* Not yet in the shadow map either. */
};

static const struct backdrop_data *backdrop_shown;
static struct copy backdrop_copy;
static uint8_t row_states[TEXT_ROWS];
static bool rows_changed;
static bool loading;
static uint8_t brightness;
static volatile uint8_t brightness_shown;
static volatile bool frame_ready;

void video_init(void) {
    /* Turning the screen off at any other time can harm a DMG. */
    while ((REG_LCDC & LCD_ON) && REG_LY != VISIBLE_LINES) {
    }
    REG_LCDC = 0;
    backdrop_copy.to = FONT_TILES;
    backdrop_copy.from = font_tiles;
    copy_now(&backdrop_copy);
    sprites_init();
    REG_SCX = 0;
    REG_SCY = 0;
    frame_ready = true;
    video_on_vblank();
    REG_LCDC = LCD_MODE;
}

void video_on_vblank(void) {
    /* From black to full brightness. The other colours have the other grey. */
    static const uint8_t background[] = {0xFF, 0xFE, 0xF9, 0xE4};
    static const uint8_t sprites[] = {0xFF, 0xF8, 0xF4, 0xE0};
    static const uint8_t other_sprites[] = {0xFF, 0xF8, 0xE4, 0xD0};
    if (!frame_ready) {
        return;
    }
    frame_ready = false;
    run_oam_dma();
    if (brightness != BRIGHT || brightness_shown != BRIGHT) {
        brightness_shown = brightness;
        REG_BGP = background[brightness];
        REG_OBP0 = sprites[brightness];
        REG_OBP1 = other_sprites[brightness];
    }
}

void video_backdrop(uint8_t backdrop) {
    backdrop_shown = &backdrops[backdrop];
    backdrop_copy.to = BACKDROP_TILE_RAM;
    backdrop_copy.from = backdrop_shown->tiles;
    for (uint8_t *state = row_states; state != row_states + TEXT_ROWS; state++) {
        *state = ROW_ERASED;
    }
    rows_changed = true;
    loading = true;
    brightness = 0;
}

void video_erase_row(uint8_t row) {
    row_states[row] = ROW_ERASED;
    rows_changed = true;
}

static void restore_row(uint8_t row) {
    static struct copy copy;
    copy.to = shadow_map[row];
    copy.from.address = backdrop_shown->map.address + row * MAP_STRIDE;
    copy.from.bank = backdrop_shown->map.bank;
    copy.from.chunks = ROW_CHUNKS;
    copy_now(&copy);
}

static uint8_t *open_row(uint8_t row) {
    if (row_states[row] == ROW_ERASED) {
        restore_row(row);
    }
    row_states[row] = ROW_CHANGED;
    rows_changed = true;
    return shadow_map[row];
}

void video_glyph(uint8_t column, uint8_t row, uint8_t glyph) {
    open_row(row)[column] = (uint8_t)(glyph + FONT_OFFSET);
}

static void write_text(uint8_t *cell, const char *text) {
    while (*text) {
        *cell++ = (uint8_t)(*text++ + FONT_OFFSET);
    }
}

void video_text(uint8_t column, uint8_t row, const char *text) {
    write_text(open_row(row) + column, text);
}

static void fill_row(uint8_t row, uint8_t glyph) {
    uint8_t *cell = shadow_map[row];
    const uint8_t tile = (uint8_t)(glyph + FONT_OFFSET);
    uint8_t left = TEXT_COLUMNS;
    do {
        *cell++ = tile;
    } while (--left);
    row_states[row] = ROW_CHANGED;
}

void video_banner(const char *text, uint8_t length) {
    fill_row(BANNER_ROW, GLYPH_RULE);
    fill_row(BANNER_ROW + 1, ' ');
    fill_row(BANNER_ROW + 2, GLYPH_RULE);
    video_text((uint8_t)(TEXT_COLUMNS - length) >> 1, BANNER_ROW + 1, text);
}

static bool show_row(uint8_t row) {
    static struct copy copy;
    if (REG_LY > LAST_LOADING_LINE - LINES_PER_ROW) {
        return false;
    }
    copy.from.address = open_row(row);
    copy.from.bank = 1;
    copy.from.chunks = ROW_CHUNKS;
    copy.to = MAP_RAM + row * MAP_STRIDE;
    copy_in_blanks(&copy);
    return !copy.from.chunks;
}

static void show_rows(void) {
    for (uint8_t row = 0; row < TEXT_ROWS; row++) {
        if (row_states[row] != ROW_SHOWN) {
            if (!show_row(row)) {
                return;
            }
            row_states[row] = ROW_SHOWN;
        }
    }
    rows_changed = false;
}

static void load_video_ram(void) {
    while (REG_LY >= VISIBLE_LINES) {
        /* A light frame's work can end before the vertical blank does. */
    }
    if (backdrop_copy.from.chunks) {
        copy_in_blanks(&backdrop_copy);
        return;
    }
    if (rows_changed) {
        show_rows();
    }
    sprites_load();
    if (!rows_changed) {
        loading = false;
    }
}

static bool has_loading_to_do(void) {
    if (loading) {
        return brightness_shown == 0; /* Else the old scene is still on the screen. */
    }
    return rows_changed || sprites_want_loading();
}

uint8_t video_finish_frame(void) {
    uint8_t loading_lines = 0;
    if (has_loading_to_do()) {
        const uint8_t start = frame_line();
        if (!meter_frames_late()) {
            load_video_ram();
            loading_lines = (uint8_t)(frame_line() - start);
        }
    }
    if (!loading && brightness != BRIGHT && (frame_count & 1)) {
        brightness++;
    }
    if (actors_changed) {
        actors_changed = false;
        sprites_compose();
    }
    frame_ready = true;
    return loading_lines;
}
