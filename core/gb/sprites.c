/* The actors. Video RAM holds every effect, but only a fighter's last few poses: a new one is
 * loaded over the next frame or two, and until then the old one stays on the screen. */
#include "gb/blit.h"
#include "gb/devices.h"

#define SPRITE_TILES ((uint8_t *)0x8000)

enum {
    CELL_SIZE = 2 * TILE_SIZE,
    /* OAM counts from 16 lines above the screen and 8 pixels to its left. */
    FLOOR_LINE = 134 + 16,
    LEFT_EDGE = 8,
    SPRITE_SIZE = 4,
    SPRITE_OTHER_PALETTE = 0x10,
    SPRITE_MIRRORED = 0x20,
};

struct wardrobe {
    uint8_t shown;      /* The picture on the screen, or PICTURE_NONE. */
    uint8_t shown_cell; /* Where it is in video RAM. */
    uint8_t shown_slot;
    uint8_t first_cell;           /* Where slot 0 is. */
    uint8_t loading;              /* The picture on its way to `spare`, or PICTURE_NONE. */
    uint8_t spare;                /* The slot last loaded. */
    uint8_t pictures[POSE_SLOTS]; /* What each slot holds in full. */
    struct copy copy;
};

static struct wardrobe wardrobes[2];
static uint8_t sprites_shown;

static void empty_wardrobe(struct wardrobe *wardrobe, uint8_t first_cell) {
    wardrobe->shown = PICTURE_NONE;
    wardrobe->loading = PICTURE_NONE;
    wardrobe->first_cell = first_cell;
    for (uint8_t slot = 0; slot < (uint8_t)POSE_SLOTS; slot++) {
        wardrobe->pictures[slot] = PICTURE_NONE;
    }
}

static void aim_copy(struct copy *copy, uint8_t picture, uint8_t cell) {
    const struct far_bytes *const tiles = &pictures[picture].tiles;
    copy->to = SPRITE_TILES + cell * CELL_SIZE;
    copy->from.address = tiles->address;
    copy->from.bank = tiles->bank;
    copy->from.chunks = tiles->chunks;
}

void sprites_init(void) {
    for (uint8_t picture = PICTURE_FIRST_EFFECT; picture < (uint8_t)PICTURE_COUNT; picture++) {
        aim_copy(&wardrobes[0].copy, picture, pictures[picture].first_cell);
        copy_now(&wardrobes[0].copy);
    }
    empty_wardrobe(&wardrobes[0], EFFECT_CELLS);
    empty_wardrobe(&wardrobes[1], EFFECT_CELLS + POSE_SLOTS * POSE_CELLS);
    for (uint8_t i = 0; i < (uint8_t)sizeof shadow_oam; i++) {
        shadow_oam[i] = 0;
    }
    install_oam_dma();
}

static uint8_t cell_of(const struct wardrobe *wardrobe, uint8_t slot) {
    return (uint8_t)(wardrobe->first_cell + slot * POSE_CELLS);
}

static void wear(struct wardrobe *wardrobe, uint8_t slot) {
    wardrobe->shown = wardrobe->pictures[slot];
    wardrobe->shown_slot = slot;
    wardrobe->shown_cell = cell_of(wardrobe, slot);
    wardrobe->loading = PICTURE_NONE;
}

static void begin_loading(struct wardrobe *wardrobe, uint8_t picture) {
    uint8_t slot = wardrobe->spare;
    do {
        slot = (uint8_t)(slot ? slot - 1 : POSE_SLOTS - 1);
    } while (slot == wardrobe->shown_slot);
    wardrobe->spare = slot;
    wardrobe->pictures[slot] = PICTURE_NONE;
    wardrobe->loading = picture;
    aim_copy(&wardrobe->copy, picture, cell_of(wardrobe, slot));
}

static void change_pose(struct wardrobe *wardrobe, uint8_t picture) {
    if (picture != wardrobe->loading) {
        for (uint8_t slot = 0; slot < (uint8_t)POSE_SLOTS; slot++) {
            if (wardrobe->pictures[slot] == picture) {
                wear(wardrobe, slot);
                return;
            }
        }
        if (REG_LY > LAST_LOADING_LINE) {
            return;
        }
        begin_loading(wardrobe, picture);
    }
    copy_in_blanks(&wardrobe->copy);
    if (!wardrobe->copy.from.chunks) {
        wardrobe->pictures[wardrobe->spare] = picture;
        wear(wardrobe, wardrobe->spare);
    }
}

static void dress(struct wardrobe *wardrobe, uint8_t picture) {
    if (picture == PICTURE_NONE) {
        wardrobe->shown = PICTURE_NONE;
    } else {
        change_pose(wardrobe, picture);
    }
}

bool sprites_want_loading(void) {
    return actors[ACTOR_FIGHTER_1].picture != wardrobes[0].shown ||
           actors[ACTOR_FIGHTER_2].picture != wardrobes[1].shown;
}

void sprites_load(void) {
    actors_changed = true;
    if (actors[ACTOR_FIGHTER_1].picture != wardrobes[0].shown) {
        dress(&wardrobes[0], actors[ACTOR_FIGHTER_1].picture);
    }
    if (actors[ACTOR_FIGHTER_2].picture != wardrobes[1].shown) {
        dress(&wardrobes[1], actors[ACTOR_FIGHTER_2].picture);
    }
}

static void aim_pen(const struct actor *actor) {
    static const uint8_t attributes[] = {0, SPRITE_MIRRORED, SPRITE_OTHER_PALETTE,
                                         SPRITE_MIRRORED | SPRITE_OTHER_PALETTE};
    pen.x = (uint8_t)(actor->x + LEFT_EDGE);
    pen.y = (uint8_t)(FLOOR_LINE - actor->y);
    pen.attributes = attributes[actor->style];
}

static void place_picture(uint8_t picture, uint8_t cell) {
    const struct picture_data *const data = &pictures[picture];
    pen.tile = (uint8_t)(2 * (uint8_t)(cell + data->first_cell));
    pen.cells = data->cells;
    place_cells(data->corners);
}

/* Earlier sprites win when a line has more than ten, so the fighters come first. */
void sprites_compose(void) {
    pen.sprite = 0;
    if (wardrobes[0].shown != PICTURE_NONE) {
        aim_pen(&actors[ACTOR_FIGHTER_1]);
        place_picture(wardrobes[0].shown, wardrobes[0].shown_cell);
    }
    if (wardrobes[1].shown != PICTURE_NONE) {
        aim_pen(&actors[ACTOR_FIGHTER_2]);
        place_picture(wardrobes[1].shown, wardrobes[1].shown_cell);
    }
    for (const struct actor *actor = actors; actor != &actors[ACTOR_FIGHTER_1]; actor++) {
        if (actor->picture != PICTURE_NONE) {
            aim_pen(actor);
            place_picture(actor->picture, 0);
        }
    }
    for (uint8_t unused = pen.sprite; unused < sprites_shown; unused += SPRITE_SIZE) {
        shadow_oam[unused] = 0;
    }
    sprites_shown = pen.sprite;
}
