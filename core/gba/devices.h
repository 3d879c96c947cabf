/* How the files of the GBA platform call each other. */
#ifndef CLASH_GBA_DEVICES_H
#define CLASH_GBA_DEVICES_H

#include "hardware.h"
#include "shell/platform.h"

/* vblank.c: the handler of the vertical blank, and the work that follows it outside the handler. */
void on_vblank(void);
void after_vblank(void);

/* video.c */
void video_init(void);
void video_show_frame(void);

/* mixer.c */
void mixer_init(void);
/* Starts playing the buffer last filled. It must come at the very start of the vertical blank. */
void mixer_swap(void);
/* Fills the other buffer with a frame of sound. */
void mixer_fill(void);

#endif
