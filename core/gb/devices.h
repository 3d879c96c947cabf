/* How the files of the Game Boy platform call each other. */
#ifndef CLASH_GB_DEVICES_H
#define CLASH_GB_DEVICES_H

#include "hardware.h"
#include "shell/platform.h"

/* system.c: scanlines since the vertical blank began. */
uint8_t frame_line(void);

/* video.c */
void video_init(void);
/* Returns how many spare scanlines it spent on loading video RAM. */
uint8_t video_finish_frame(void);
void video_on_vblank(void);

/* sprites.c */
void sprites_init(void);
bool sprites_want_loading(void);
/* Loads the poses that the fighters want, as far as time allows. */
void sprites_load(void);
void sprites_compose(void);

/* sound.c */
void sound_init(void);

#endif
