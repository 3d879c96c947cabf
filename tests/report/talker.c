// Keys held at power-on: A leads; B is 32 bits, Select 2 MHz, L is UART and R multi-player. With
// Down, the leader moves the pins itself.
#include "talker.h"

#include "hardware.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    KEY_A = 1 << 0,
    KEY_B = 1 << 1,
    KEY_SELECT = 1 << 2,
    KEY_DOWN = 1 << 7,
    KEY_R = 1 << 8,
    KEY_L = 1 << 9,

    NORMAL_LEADS = 1 << 0,
    NORMAL_FAST = 1 << 1,
    NORMAL_32_BITS = 1 << 12,
    SC_AND_SO_OUT = RCNT_GPIO | 0x90,
    UART_8N1 = 0x3C80,
    UART_EMPTY = 1 << 5,
    LINES_BETWEEN_WORDS = 40,
};

volatile uint32_t got[TALKER_WORDS];
volatile uint32_t words_done;

static void wait_lines(uint32_t lines) {
    while (lines-- > 0) {
        const uint16_t line = REG_VCOUNT;
        while (REG_VCOUNT == line) {
        }
    }
}

static void wait_for(uint16_t flag, bool set) {
    while (((REG_SIOCNT & flag) != 0) != set) {
    }
}

static void print(const char *text) {
    *(volatile uint16_t *)0x04FFF780 = 0xC0DE;
    for (size_t index = 0; text[index] != '\0'; index++) {
        ((volatile char *)0x04FFF600)[index] = text[index];
    }
    *(volatile uint16_t *)0x04FFF700 = 0x103;
}

static uint32_t shift(uint16_t control, uint32_t word) {
    REG_SIODATA32 = word;
    REG_SIODATA8 = (uint8_t)word;
    REG_SIOCNT = control | SIO_BUSY;
    wait_for(SIO_BUSY, false);
    return (control & NORMAL_32_BITS) != 0 ? REG_SIODATA32 : REG_SIODATA8 & 0xFFU;
}

static uint32_t swap_bytes(uint32_t word) {
    REG_SIODATA8 = (uint8_t)word;
    wait_for(UART_EMPTY, false);
    return REG_SIODATA8 & 0xFFU;
}

static uint32_t take_turn(bool leads, uint32_t word) {
    REG_SIOMLT_SEND = (uint16_t)word;
    if (leads) {
        REG_SIOCNT |= SIO_BUSY;
    }
    wait_for(SIO_BUSY, true);
    wait_for(SIO_BUSY, false);
    return REG_SIODATA32;
}

static void bang_bits(uint32_t word) {
    for (uint32_t bit = 8; bit-- > 0;) {
        const uint16_t pins = (uint16_t)(SC_AND_SO_OUT | (word >> bit & 1U) << 3);
        REG_RCNT = pins;
        REG_RCNT = pins | 1U;
    }
}

int main(void) {
    wait_lines(228);
    const uint16_t keys = (uint16_t)~REG_KEYINPUT;
    const bool leads = (keys & KEY_A) != 0;
    const uint16_t normal =
        (uint16_t)((leads ? NORMAL_LEADS : 0) | ((keys & KEY_SELECT) != 0 ? NORMAL_FAST : 0) |
                   ((keys & KEY_B) != 0 ? NORMAL_32_BITS : 0));
    if ((keys & KEY_DOWN) != 0) {
        for (uint32_t index = 0; leads && index < TALKER_WORDS; index++) {
            bang_bits(talker_word(0, index));
        }
        halt(); /* for good: no interrupt is on */
    }
    REG_RCNT = RCNT_SERIAL;
    REG_SIOCNT = (keys & KEY_L) != 0   ? UART_8N1 | SIO_BAUD_115200
                 : (keys & KEY_R) != 0 ? SIO_MULTIPLAYER | SIO_BAUD_115200
                                       : normal;
    print(TALKER_PRINT);
    wait_lines(leads || (keys & KEY_L) != 0 ? 3 * 228 : 0);
    for (uint32_t index = 0; index < TALKER_WORDS; index++) {
        const uint32_t word = talker_word(leads ? 0 : 1, index);
        wait_lines(leads ? LINES_BETWEEN_WORDS : 0);
        got[index] = (keys & KEY_L) != 0   ? swap_bytes(word)
                     : (keys & KEY_R) != 0 ? take_turn(leads, word)
                                           : shift(normal, word);
        words_done++;
    }
    for (;;) {
        halt();
    }
}
