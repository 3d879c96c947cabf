/* Drawing that several screens share. */
#ifndef CLASH_STAGECRAFT_H
#define CLASH_STAGECRAFT_H

#include "shell/platform.h"

/* Changes the backdrop, with no text and no actors. */
void set_scene(uint8_t backdrop);

/* Stands a fighter on the floor, facing the middle. */
void cast_fighter(uint8_t player, uint8_t kind, uint8_t pose, uint8_t x);

uint8_t picture_of(uint8_t kind, uint8_t pose);
const char *name_of(uint8_t kind);
uint8_t text_length(const char *text);
void print_centred(uint8_t row, const char *text);
void show_banner(const char *text);
void hide_banner(void);

#endif
