// What the suite asks of a console. gb/ and gba/ each implement it.
#ifndef CONSOLE_H
#define CONSOLE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __arm__
#define COLUMNS 30
#define ROWS 20
#define BEATS_PER_SECOND 64
#else
#define COLUMNS 20
#define ROWS 18
#define BEATS_PER_SECOND 32
#endif

enum {
    KEY_A = 0x01,
    KEY_B = 0x02,
    KEY_SELECT = 0x04,
    KEY_START = 0x08,
};

void console_init(void);
uint8_t console_keys(void);
void console_next_frame(void);
void console_put(uint8_t column, uint8_t row, char character);

void start_beats(void);
// Sleeps until the next beat.
void beat(void);
// The same, and a little more: time for peers whose beat came later to start watching.
void after_beat(void);
// False once the next beat is due.
bool in_time(void);

// Whether the port has asked for an interrupt since the last call.
bool took_interrupt(void);

// font.c: a row of a character's tile, with its leftmost pixel in the top bit.
enum {
    FIRST_CHARACTER = ' ',
    LAST_CHARACTER = 'Z',
    TICK = '+',
    CROSS = '*',
};
uint8_t font_row(char character, uint8_t row);

#endif
