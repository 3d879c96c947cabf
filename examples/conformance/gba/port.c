#include "port.h"

enum {
    STOPWATCH = 2, // and the timer above it
    LONGEST_WAIT = 16777216 / BEATS_PER_SECOND * 3 / 4,
};

static inline void start_stopwatch(void) {
    REG_TMCNT_H(STOPWATCH) = 0;
    REG_TMCNT_H(STOPWATCH + 1) = 0;
    REG_TMCNT_H(STOPWATCH + 1) = TIMER_ENABLE | TIMER_CASCADE;
    REG_TMCNT_H(STOPWATCH) = TIMER_ENABLE;
}

// Never too high, though low by 65536 as the lower timer wraps.
static inline uint32_t stopwatch(void) {
    const uint32_t high = REG_TMCNT_L(STOPWATCH + 1);
    return high << 16 | REG_TMCNT_L(STOPWATCH);
}

IWRAM_CODE void spend_cycles(uint32_t cycles) {
    start_stopwatch();
    while (stopwatch() < cycles) {
    }
}

IWRAM_CODE uint32_t time_transfer(uint16_t control) {
    start_stopwatch();
    REG_SIOCNT = control | SIO_BUSY;
    while ((REG_SIOCNT & SIO_BUSY) && REG_TMCNT_L(STOPWATCH + 1) < LONGEST_WAIT >> 16) {
    }
    REG_TMCNT_H(STOPWATCH) = 0;
    return stopwatch();
}

void enter_mode(uint16_t control) {
    REG_RCNT = RCNT_GPIO;
    REG_SIOCNT = 0;
    REG_RCNT = RCNT_SERIAL;
    REG_SIOCNT = control;
    took_interrupt();
}

void set_up(uint16_t control) {
    beat();
    enter_mode(control);
}
