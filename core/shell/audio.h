/* The sequencer: one piece of music, and one effect over it. */
#ifndef CLASH_AUDIO_H
#define CLASH_AUDIO_H

#include <stdint.h>

/* Each takes an enum tune. Music that is already playing carries on. */
void audio_music(uint8_t tune);
void audio_effect(uint8_t tune);

/* Plays the effect for the weightiest of a set of enum game_event, which must not be empty. */
void audio_events(uint8_t events);

void audio_frame(void);

#endif
