/* A voice for each of the Game Boy's four channels. */
#include "gb/devices.h"

/* Each channel has five registers: sweep, length, envelope, period low, period high. */
#define CHANNEL(number) (&IO8(0x10 + 5 * ((number)-1)))
#define WAVE_RAM (&IO8(0x30))

enum channel_register {
    SWEEP,
    LENGTH,
    ENVELOPE,
    PERIOD_LOW,
    PERIOD_HIGH,
};

enum {
    POWER = 0x80,
    TRIGGER = 0x80,
    TIMED = 0x40,
    DUTY_25 = 0x40,
    DUTY_50 = 0x80,
    WAVE_HALF_VOLUME = 0x40,
    BASS_LENGTH = 256 - 40, /* 40/256 s */
    OCTAVE = 12,
};

/* 2048 - 131072 / Hz, from C2 to B7. The wave channel sounds an octave below the same period. */
static const uint16_t periods[NOTE_COUNT - 1 + OCTAVE] = {
    44,   157,  263,  363,  457,  547,  631,  711,  786,  856,  923,  986,  1046, 1102, 1155,
    1205, 1253, 1297, 1339, 1379, 1417, 1452, 1486, 1517, 1547, 1575, 1602, 1627, 1650, 1673,
    1694, 1714, 1732, 1750, 1767, 1783, 1798, 1812, 1825, 1837, 1849, 1860, 1871, 1881, 1890,
    1899, 1907, 1915, 1923, 1930, 1936, 1943, 1949, 1954, 1959, 1964, 1969, 1974, 1978, 1982,
    1985, 1989, 1992, 1995, 1998, 2001, 2004, 2006, 2009, 2011, 2013, 2015,
};

void sound_init(void) {
    static const uint8_t triangle[16] = {0x01, 0x23, 0x45, 0x67, 0x89, 0xAB, 0xCD, 0xEF,
                                         0xFE, 0xDC, 0xBA, 0x98, 0x76, 0x54, 0x32, 0x10};
    REG_NR52 = POWER;
    REG_NR50 = 0x77;
    REG_NR51 = 0xFF;
    CHANNEL(3)[SWEEP] = 0;
    for (uint8_t i = 0; i < (uint8_t)sizeof triangle; i++) {
        WAVE_RAM[i] = triangle[i];
    }
    CHANNEL(1)[SWEEP] = 0;
    CHANNEL(1)[LENGTH] = DUTY_25;
    CHANNEL(1)[ENVELOPE] = 0x83;
    CHANNEL(2)[LENGTH] = DUTY_50;
    CHANNEL(2)[ENVELOPE] = 0xB1;
    CHANNEL(3)[ENVELOPE] = WAVE_HALF_VOLUME;
    CHANNEL(4)[ENVELOPE] = 0x91;
}

static void strike(volatile uint8_t *period_low, uint16_t period) {
    period_low[0] = (uint8_t)period;
    period_low[1] = (uint8_t)(period >> 8) | TRIGGER;
}

void sound_note(uint8_t voice, uint8_t note) {
    const uint16_t *const period = &periods[(uint8_t)(note - 1)];
    switch (voice) {
    case VOICE_LEAD:
        strike(CHANNEL(1) + PERIOD_LOW, *period);
        break;
    case VOICE_EFFECT:
        strike(CHANNEL(2) + PERIOD_LOW, *period);
        break;
    case VOICE_BASS:
        /* Off and on again: restarting it as it plays can corrupt a DMG's wave RAM. */
        CHANNEL(3)[SWEEP] = 0;
        CHANNEL(3)[SWEEP] = POWER;
        CHANNEL(3)[LENGTH] = BASS_LENGTH;
        strike(CHANNEL(3) + PERIOD_LOW, period[OCTAVE] | TIMED << 8);
        break;
    default:
        /* The noise clock halves every eight notes down. */
        strike(CHANNEL(4) + PERIOD_LOW, (uint8_t)((NOTE_COUNT - note) >> 3 << 4 | 4));
        break;
    }
}
