#include "shell/hud.h"

#include "game/rules.h"
#include "shell/stagecraft.h"

enum {
    CELL = 8,
    SLIDE = 4, /* Pixels a frame, while filling. */
    BAR_CELLS = TO_PIXELS(FULL_HEALTH) / CELL,
    TIMER_COLUMN = TEXT_COLUMNS / 2 - 1,
    /* Each bar grows outward from the middle. */
    LEFT_BAR_START = TIMER_COLUMN - 2,
    RIGHT_BAR_START = TIMER_COLUMN + 3,
};

static uint8_t shown_pixels[2];
static uint8_t shown_timer;

static void draw_pips(uint8_t column, uint8_t outer_column, uint8_t won) {
    video_glyph(column, HUD_NAME_ROW, won ? GLYPH_ROUND_WON : GLYPH_ROUND_OPEN);
    video_glyph(outer_column, HUD_NAME_ROW, won > 1 ? GLYPH_ROUND_WON : GLYPH_ROUND_OPEN);
}

void hud_draw_rounds(const struct game *state) {
    draw_pips(LEFT_BAR_START, LEFT_BAR_START - 1, state->fighters[0].rounds_won);
    draw_pips(RIGHT_BAR_START, RIGHT_BAR_START + 1, state->fighters[1].rounds_won);
}

void hud_reset(const struct game *state) {
    const char *const right_name = name_of(state->fighters[1].kind);
    video_erase_row(HUD_NAME_ROW);
    video_erase_row(HUD_BAR_ROW);
    video_text(1, HUD_NAME_ROW, name_of(state->fighters[0].kind));
    video_text((uint8_t)(TEXT_COLUMNS - 1 - text_length(right_name)), HUD_NAME_ROW, right_name);
    hud_draw_rounds(state);
    shown_pixels[0] = 0;
    shown_pixels[1] = 0;
    shown_timer = UINT8_MAX;
}

static void draw_bar_cell(uint8_t player, uint8_t cell, uint8_t lit) {
    if (!player) {
        video_glyph(LEFT_BAR_START - cell, HUD_BAR_ROW, GLYPH_BAR_RIGHT + lit);
    } else if (lit == 0 || lit == CELL) {
        video_glyph(RIGHT_BAR_START + cell, HUD_BAR_ROW, GLYPH_BAR_RIGHT + lit);
    } else {
        video_glyph(RIGHT_BAR_START + cell, HUD_BAR_ROW, GLYPH_BAR_LEFT - 1 + lit);
    }
}

/* A bar only ever fills from empty, in steps that divide a cell. */
static void slide_bar(uint8_t player, uint8_t target) {
    uint8_t pixels = shown_pixels[player];
    if (pixels > target) {
        pixels--;
        draw_bar_cell(player, pixels / CELL, pixels % CELL);
    } else {
        const uint8_t cell = pixels / CELL;
        draw_bar_cell(player, cell, pixels % CELL + SLIDE);
        pixels += SLIDE;
    }
    shown_pixels[player] = pixels;
}

static void draw_timer(uint8_t timer) {
    uint8_t tens = '0';
    shown_timer = timer;
    for (; timer >= 10; timer -= 10) {
        tens++;
    }
    video_glyph(TIMER_COLUMN, HUD_BAR_ROW, tens);
    video_glyph(TIMER_COLUMN + 1, HUD_BAR_ROW, '0' + timer);
}

void hud_update(const struct game *state) {
    const uint8_t left = (uint8_t)TO_PIXELS(state->fighters[0].health);
    const uint8_t right = (uint8_t)TO_PIXELS(state->fighters[1].health);
    if (left != shown_pixels[0]) {
        slide_bar(0, left);
    }
    if (right != shown_pixels[1]) {
        slide_bar(1, right);
    }
    if (state->timer != shown_timer) {
        draw_timer(state->timer);
    }
}
