/* What a console sounds like. Listening never changes what it computes. */
#ifndef LSK_MGBA_SPEAKER_H
#define LSK_MGBA_SPEAKER_H

#include <stddef.h>
#include <stdint.h>

struct mCore;

enum {
    LSK_SAMPLES_PER_SECOND = 48000,
    LSK_MOST_SAMPLES = 2048, /* that a core holds: more than two frames' */
};

struct lsk_sample {
    int16_t left;
    int16_t right;
};

/* Before the core runs. Its console needs the `sound` option. */
void lsk_speaker_connect(struct mCore *core);
/* Moves out what the core has made, into room for LSK_MOST_SAMPLES. Returns how many. */
size_t lsk_speaker_take(struct mCore *core, struct lsk_sample *samples);

#endif
