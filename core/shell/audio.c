#include "shell/audio.h"

#include "shell/platform.h"

struct playback {
    uint8_t wait; /* Frames until the next step; zero once the tune is over. */
    uint8_t steps_left;
    const uint8_t *notes;
    const struct tune_data *tune;
};

static struct playback music;
static struct playback effect;

static void start(struct playback *playback, uint8_t tune) {
    const struct tune_data *const data = &tunes[tune];
    playback->wait = 1;
    playback->steps_left = data->steps;
    playback->notes = data->notes;
    playback->tune = data;
}

void audio_music(uint8_t tune) {
    if (music.tune != &tunes[tune]) {
        start(&music, tune);
    }
}

void audio_effect(uint8_t tune) {
    start(&effect, tune);
}

void audio_events(uint8_t events) {
    uint8_t tune = TUNE_CURSOR;
    while (events >>= 1) {
        tune++;
    }
    audio_effect(tune);
}

static void play_step(struct playback *playback, uint8_t melody_voice) {
    const uint8_t *const notes = playback->notes;
    const struct tune_data *const tune = playback->tune;
    if (notes[0]) {
        sound_note(melody_voice, notes[0]);
    }
    if (notes[1]) {
        sound_note(VOICE_BASS, notes[1]);
    }
    /* There is one noise channel, so the drums give way to an effect. */
    if (notes[2] && (melody_voice == VOICE_EFFECT || !effect.wait)) {
        sound_note(VOICE_NOISE, notes[2]);
    }
    if (--playback->steps_left) {
        playback->notes = notes + NOTES_PER_STEP;
    } else if (tune->loops) {
        playback->notes = tune->notes;
        playback->steps_left = tune->steps;
    } else {
        return;
    }
    playback->wait = tune->frames_per_step;
}

void audio_frame(void) {
    if (music.wait && --music.wait == 0) {
        play_step(&music, VOICE_LEAD);
    }
    if (effect.wait && --effect.wait == 0) {
        play_step(&effect, VOICE_EFFECT);
    }
}
