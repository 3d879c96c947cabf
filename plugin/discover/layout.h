/* Every byte of work RAM, in every bank, numbered from zero. Such a number is a cell. */
#ifndef LSK_DISCOVER_LAYOUT_H
#define LSK_DISCOVER_LAYOUT_H

#include "mgba/console.h"

enum {
    LSK_MAX_AREAS = 9,
};

/* Cells at consecutive addresses. */
struct lsk_area {
    struct lsk_address address;
    uint32_t size;
    uint32_t first_cell;
};

struct lsk_layout {
    enum lsk_platform platform;
    struct lsk_area areas[LSK_MAX_AREAS];
    uint32_t area_count;
    uint32_t cells;
};

/* `banked` is for a Game Boy Color. */
struct lsk_layout lsk_layout_of(enum lsk_platform platform, bool banked);
/* Whether a console that is on has banks of work RAM. */
bool lsk_layout_is_banked(enum lsk_platform platform, const struct lsk_console *console);

const struct lsk_area *lsk_layout_area(const struct lsk_layout *layout, uint32_t cell);
struct lsk_address lsk_layout_address(const struct lsk_layout *layout, uint32_t cell);
/* The cell after the last of this cell's area. */
uint32_t lsk_layout_area_end(const struct lsk_layout *layout, uint32_t cell);

#endif
