/* What the shell asks of a console: to draw, play notes and read keys. core/gb/ and core/gba/
 * each implement it. */
#ifndef CLASH_PLATFORM_H
#define CLASH_PLATFORM_H

#include "assets/assets.h"

/* The GBA shows the arena half as large again. */
#ifdef __arm__
#define TEXT_COLUMNS 30
#define TEXT_ROWS 20
#define TO_PIXELS(length) ((length) + (length) / 2)
#else
#define TEXT_COLUMNS 20
#define TEXT_ROWS 18
#define TO_PIXELS(length) (length)
#endif

enum {
    BANNER_ROW = 5, /* The first of three. */
};

/* In order from the front. Only the last two can show a fighter. */
enum actor_name {
    ACTOR_SPARK,
    ACTOR_SHOT_1,
    ACTOR_SHOT_2,
    ACTOR_FIGHTER_1,
    ACTOR_FIGHTER_2,
    ACTOR_COUNT,
};

enum actor_style {
    STYLE_MIRRORED = 0x01,
    STYLE_OTHER_COLOURS = 0x02,
};

/* A picture at a place in the arena. It stays on the screen until it is changed. */
struct actor {
    uint8_t picture; /* enum picture */
    uint8_t x;
    uint8_t y;
    uint8_t style;
};

extern struct actor actors[ACTOR_COUNT];
extern bool actors_changed; /* The shell sets it, and the platform clears it. */

/* The frame budget since power-on, as the ROM itself measures it. A frame's work leaves out the
 * Game Boy's loading of video RAM, which takes only time that is spare. */
struct frame_meter {
    uint16_t missed;    /* Vertical blanks that came before a frame's work was done. */
    uint8_t worst_line; /* The most scanlines that a frame's work took, interrupts included. */
    uint8_t last_line;  /* The same for the last frame. */
};

extern struct frame_meter frame_meter;

/* Vertical blanks since power-on, wrapping. It differs between linked consoles. */
extern volatile uint8_t frame_count;

void platform_init(void);

/* Shows what has been drawn, and sleeps until the next vertical blank. */
void platform_next_frame(void);

/* A set of enum pad_key. */
uint8_t platform_keys(void);

/* Changes the backdrop and erases all text. The screen may be black for a few frames. */
void video_backdrop(uint8_t backdrop);

void video_text(uint8_t column, uint8_t row, const char *text);
void video_glyph(uint8_t column, uint8_t row, uint8_t glyph);
void video_erase_row(uint8_t row);

/* Shows up to 14 characters as boldly as the console can. */
void video_banner(const char *text, uint8_t length);

/* Strikes a note, which fades by itself. */
void sound_note(uint8_t voice, uint8_t note);

#endif
