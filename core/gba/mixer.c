/* Four voices, mixed by the CPU into Direct Sound A. Uses timer 0 and DMA 1. */
#include "gba/devices.h"

enum {
    /* 13379 Hz, at which a frame is a whole number of samples. */
    SAMPLES_PER_FRAME = 224,
    CYCLES_PER_SAMPLE = 1254,
    WAVE_BITS = 5,
    FULL_VOLUME = 255,
    NOISE_TAPS = 0x6000,

    SOUND_ON = 0x0080,
    DIRECT_A_FULL_VOLUME = 0x0004,
    DIRECT_A_BOTH_SIDES = 0x0300,
    DIRECT_A_RESET = 0x0800,
    DMA_TO_FIFO = 0xB640, /* Enabled, on request, words, repeating, fixed destination. */
};

struct voice_state {
    uint32_t phase;
    uint32_t step;
    int32_t volume;
};

/* The three tone voices' peaks and the noise's add up to less than 128. */
/* clang-format off */
static const int8_t waves[VOICE_NOISE][1 << WAVE_BITS] = {
    [VOICE_LEAD] = {0, 16, 24, 24, 21, 20, 21, 22, 19, 8, -6, -13, -13, -10, -9, -10,
                    -11, -10, -9, -10, -11, -11, -10, -9, -10, -11, -11, -10, -10, -12, -13, -9},
    [VOICE_BASS] = {0, 10, 19, 26, 30, 32, 31, 28, 24, 20, 16, 12, 9, 6, 4, 2,
                    0, -2, -4, -6, -9, -12, -16, -20, -24, -28, -31, -32, -30, -26, -19, -10},
    [VOICE_EFFECT] = {30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, -30, -30,
                      -30, -30, -30, -30, -30, -30, -30, -30, -30, -30, -30, -30, -30, -30},
};
/* clang-format on */

/* What is left of the volume after a frame, out of 256. */
static const uint8_t sustain[VOICE_COUNT] = {244, 240, 208, 196};

/* The DMA reads a little past the end of what it has played. */
static _Alignas(4) int8_t buffers[2][SAMPLES_PER_FRAME + 32];
static volatile uint8_t filled;
static struct voice_state voices[VOICE_COUNT];
static uint32_t noise = 1;

void mixer_init(void) {
    REG_SOUNDCNT_X = SOUND_ON;
    REG_SOUNDCNT_H = DIRECT_A_FULL_VOLUME | DIRECT_A_BOTH_SIDES | DIRECT_A_RESET;
    REG_DMADAD(1) = (uintptr_t)&REG_FIFO_A;
    REG_TMCNT_L(0) = (uint16_t)-CYCLES_PER_SAMPLE;
    REG_TMCNT_H(0) = TIMER_ENABLE;
}

void mixer_swap(void) {
    REG_DMACNT_H(1) = 0;
    REG_DMASAD(1) = (uintptr_t)buffers[filled];
    REG_DMACNT_H(1) = DMA_TO_FIFO;
}

void sound_note(uint8_t voice, uint8_t note) {
    /* Turns of the wave per sample, out of 2^32, from C2 to B2. */
    static const uint32_t steps[12] = {20996933, 22245476, 23568261, 24969703, 26454478, 28027543,
                                       29694148, 31459854, 33330554, 35312492, 37412282, 39636932};
    const unsigned semitones = note - 1U;
    const uint32_t step = steps[semitones % 12] << semitones / 12;
    voices[voice].step = voice == VOICE_NOISE ? step << 2 : step;
    voices[voice].volume = FULL_VOLUME;
}

static IWRAM_CODE void mix_noise(int16_t *sum, struct voice_state *voice) {
    const int16_t level = (int16_t)(voice->volume * 32);
    const uint32_t step = voice->step;
    uint32_t phase = voice->phase;
    uint32_t bits = noise;
    for (unsigned i = 0; i < SAMPLES_PER_FRAME; i++) {
        if (__builtin_add_overflow(phase, step, &phase)) {
            bits = bits >> 1 ^ (bits & 1 ? NOISE_TAPS : 0);
        }
        sum[i] = (int16_t)(bits & 1 ? level : -level);
    }
    voice->phase = phase;
    noise = bits;
}

static IWRAM_CODE void mix_tone(int16_t *sum, struct voice_state *voice, const int8_t *wave) {
    const int32_t volume = voice->volume;
    const uint32_t step = voice->step;
    uint32_t phase = voice->phase;
    for (unsigned i = 0; i < SAMPLES_PER_FRAME; i++) {
        sum[i] = (int16_t)(sum[i] + wave[phase >> (32 - WAVE_BITS)] * volume);
        phase += step;
    }
    voice->phase = phase;
}

IWRAM_CODE void mixer_fill(void) {
    static int16_t sum[SAMPLES_PER_FRAME];
    mix_noise(sum, &voices[VOICE_NOISE]);
    for (unsigned voice = 0; voice < VOICE_COUNT; voice++) {
        if (voice != VOICE_NOISE && voices[voice].volume) {
            mix_tone(sum, &voices[voice], waves[voice]);
        }
        voices[voice].volume = voices[voice].volume * sustain[voice] >> 8;
    }
    int8_t *const buffer = buffers[!filled];
    for (unsigned i = 0; i < SAMPLES_PER_FRAME; i++) {
        buffer[i] = (int8_t)(sum[i] >> 8);
    }
    filled = !filled;
}
