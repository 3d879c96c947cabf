/* The inner loops of drawing, in blit.s. Both copies switch ROM banks, for a chunk at a time and
 * with interrupts off, so all other code may take bank 1 for granted. */
#ifndef CLASH_GB_BLIT_H
#define CLASH_GB_BLIT_H

#include "gb/art.h"

/* A copy in progress. Both routines advance it; it is complete when from.chunks is zero. */
struct copy {
    uint8_t *to;
    struct far_bytes from;
};

/* For work RAM, or while the screen is off. It leaves interrupts on. */
void copy_now(struct copy *copy);

/* The lines after this one are kept for placing sprites, with the link's interrupts coming in. */
enum {
    LAST_LOADING_LINE = 114
};

/* Copies a chunk in each horizontal blank, until LY passes LAST_LOADING_LINE. */
void copy_in_blanks(struct copy *copy);

/* Appends a picture's cells to the shadow of OAM, and advances `sprite`. */
struct pen {
    uint8_t sprite; /* An offset in OAM. */
    uint8_t cells;
    uint8_t y;
    uint8_t x;
    uint8_t tile;
    uint8_t attributes;
};

extern struct pen pen;
void place_cells(const int8_t *corners);

void install_oam_dma(void);
void run_oam_dma(void);

extern uint8_t shadow_oam[160];
extern uint8_t shadow_map[MAP_ROWS][MAP_STRIDE];

#endif
