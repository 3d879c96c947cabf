// A ROM that sends known words in the serial mode that its keys choose, and keeps what it gets.
#ifndef TESTS_REPORT_TALKER_H
#define TESTS_REPORT_TALKER_H

#include <stdint.h>

enum {
    TALKER_WORDS = 24,
};

// It prints this before its first word.
#define TALKER_PRINT "</script><img src=x onerror=alert(1)>&amp;\x1b[2J<!--"

static inline uint32_t talker_word(uint32_t player, uint32_t index) {
    return (index + 1) * 0x9E3779B1U ^ player * 0x5A3C96E7U;
}

#endif
