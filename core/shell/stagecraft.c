#include "shell/stagecraft.h"

struct actor actors[ACTOR_COUNT];
bool actors_changed;

void set_scene(uint8_t backdrop) {
    for (struct actor *actor = actors; actor != actors + ACTOR_COUNT; actor++) {
        actor->picture = PICTURE_NONE;
    }
    actors_changed = true;
    video_backdrop(backdrop);
}

uint8_t picture_of(uint8_t kind, uint8_t pose) {
    return (uint8_t)(kind * POSE_COUNT + pose);
}

void cast_fighter(uint8_t player, uint8_t kind, uint8_t pose, uint8_t x) {
    struct actor *const actor = &actors[ACTOR_FIGHTER_1 + player];
    actor->picture = picture_of(kind, pose);
    actor->x = x;
    actor->y = 0;
    actor->style = player ? STYLE_MIRRORED : 0;
    actors_changed = true;
}

const char *name_of(uint8_t kind) {
    static const char *const names[FIGHTER_KINDS] = {"VOLT", "OHM", "PICO", "FLUX"};
    return names[kind];
}

uint8_t text_length(const char *text) {
    uint8_t length = 0;
    while (*text++) {
        length++;
    }
    return length;
}

void print_centred(uint8_t row, const char *text) {
    video_text((uint8_t)(TEXT_COLUMNS - text_length(text)) >> 1, row, text);
}

void show_banner(const char *text) {
    video_banner(text, text_length(text));
}

void hide_banner(void) {
    video_erase_row(BANNER_ROW);
    video_erase_row(BANNER_ROW + 1);
    video_erase_row(BANNER_ROW + 2);
}
