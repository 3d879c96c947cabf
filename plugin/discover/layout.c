#include "discover/layout.h"

#include "mgba/memory.h"

enum {
    GB_BANKED_RAM = 0xD000,
    GB_RAM_BANKS = 7,
    GB_REG_SVBK = 0xFF70,
};

static void add_area(struct lsk_layout *layout, const struct lsk_region *region, int32_t bank) {
    g_assert(layout->area_count < LSK_MAX_AREAS);
    layout->areas[layout->area_count++] =
        (struct lsk_area){{region->start, bank}, region->size, layout->cells};
    layout->cells += region->size;
}

struct lsk_layout lsk_layout_of(enum lsk_platform platform, bool banked) {
    struct lsk_layout layout = {.platform = platform};
    for (const struct lsk_region *region = lsk_memory_map(platform); region->size != 0; region++) {
        if (banked && region->start == GB_BANKED_RAM) {
            for (int32_t bank = 1; bank <= GB_RAM_BANKS; bank++) {
                add_area(&layout, region, bank);
            }
        } else if (region->kind == LSK_MEMORY_WORK_RAM) {
            add_area(&layout, region, LSK_BANK_MAPPED);
        }
    }
    return layout;
}

/* mGBA keeps the bank's number in SVBK, and all ones there on a console that has none. */
bool lsk_layout_is_banked(enum lsk_platform platform, const struct lsk_console *console) {
    uint8_t bank = UINT8_MAX;
    if (platform == LSK_PLATFORM_GB) {
        lsk_console_read(console, (struct lsk_address){GB_REG_SVBK, LSK_BANK_MAPPED}, &bank, 1);
    }
    return bank <= GB_RAM_BANKS;
}

const struct lsk_area *lsk_layout_area(const struct lsk_layout *layout, uint32_t cell) {
    const struct lsk_area *area = layout->areas;
    while (cell >= area->first_cell + area->size) {
        area++;
    }
    return area;
}

struct lsk_address lsk_layout_address(const struct lsk_layout *layout, uint32_t cell) {
    const struct lsk_area *area = lsk_layout_area(layout, cell);
    return (struct lsk_address){area->address.offset + cell - area->first_cell, area->address.bank};
}

uint32_t lsk_layout_area_end(const struct lsk_layout *layout, uint32_t cell) {
    const struct lsk_area *area = lsk_layout_area(layout, cell);
    return area->first_cell + area->size;
}
