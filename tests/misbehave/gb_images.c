#include "images.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    HEADER = 0x100,
    ENTRY = 0x150,
    BODY = 0x400,
    BODY_BYTES = 0x800,
    STACK = 0xCF00,
    LOG = 0xC800,
};

struct writer {
    GRand *random;
    uint8_t *at;
};

static void put(struct writer *writer, const uint8_t *bytes, size_t count) {
    memcpy(writer->at, bytes, count);
    writer->at += count;
}

#define PUT(writer, ...)                                                                           \
    put(writer, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))
#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)

GByteArray *gb_noise(GRand *random) {
    /* Every mapper that a header can name, and some that it cannot. */
    static const uint8_t mappers[] = {0x00, 0x00, 0x01, 0x03, 0x06, 0x09, 0x0D, 0x10, 0x13, 0x19,
                                      0x1B, 0x1E, 0x20, 0x22, 0x77, 0xFC, 0xFD, 0xFE, 0xFF};
    static const uint8_t colors[] = {0x00, 0x80, 0xC0};
    const uint8_t size_code = (uint8_t)below(random, 3);
    GByteArray *image = random_bytes(random, 0x8000U << size_code);
    memset(image->data + HEADER, 0, ENTRY - HEADER);
    /* nop; jp ENTRY; then what mGBA asks for of the logo */
    PUT((&(struct writer){.at = image->data + HEADER}), 0x00, 0xC3, WORD(ENTRY), 0xCE, 0xED, 0x66,
        0x66);
    image->data[0x143] = PICK(random, colors);
    image->data[0x147] = PICK(random, mappers);
    image->data[0x148] = size_code;
    image->data[0x149] = (uint8_t)below(random, 6);
    return image;
}

static uint16_t pointer(GRand *random) {
    static const uint16_t bases[] = {0x2000, 0x4000, 0x8000, 0x9FF8, 0xA000, 0xC000,
                                     0xC000, 0xD000, 0xE000, 0xFE00, 0xFE98, 0xFF00,
                                     0xFF00, 0xFF10, 0xFF3E, 0xFF80};
    return (uint16_t)(below(random, 32) == 0 ? g_rand_int(random)
                                             : PICK(random, bases) + below(random, 8));
}

static bool jumps_or_is_illegal(uint8_t opcode) {
    static const uint8_t others[] = {0x10, 0x18, 0xC3, 0xC9, 0xCD, 0xD3, 0xD9, 0xDB, 0xDD,
                                     0xE3, 0xE4, 0xE9, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD};
    return memchr(others, opcode, sizeof others) != NULL || (opcode & 0xC7) == 0xC7 ||
           ((opcode & 0xE1) == 0xC0 && (opcode & 6) != 6);
}

static void put_instruction(struct writer *writer) {
    GRand *random = writer->random;
    const uint8_t opcode = (uint8_t)g_rand_int(random);
    const uint16_t address = pointer(random);
    if (jumps_or_is_illegal(opcode)) {
        /* One of SB, SC and DIV in its place. */
        PUT(writer, g_rand_boolean(random) ? 0xE0 : 0xF0, (uint8_t)(1 << below(random, 3)));
    } else if ((opcode & 0xE7) == 0x20) {
        /* jr cc: over an inc a, or back to a read of a register */
        PUT(writer, 0xF0, (uint8_t)(address & 0x47), 0x0F, opcode, below(random, 8) == 0 ? 0xFB : 1,
            0x3C);
    } else if ((opcode & 0xCF) == 0x01 || opcode == 0x08 || (opcode & 0xEF) == 0xEA) {
        PUT(writer, opcode, WORD(address));
    } else if ((opcode & 0xC7) == 0x06 || (opcode & 0xC7) == 0xC6 || (opcode & 0xE7) == 0xE0 ||
               opcode == 0xCB) {
        PUT(writer, opcode, (uint8_t)g_rand_int(random));
    } else {
        PUT(writer, opcode);
    }
}

/* Loads registers, runs instructions, and pushes what came of them into RAM. */
static void put_stanza(struct writer *writer, uint32_t number) {
    for (uint8_t load = 0x01; load <= 0x21; load += 0x10) {
        const uint16_t address = pointer(writer->random);
        PUT(writer, load, WORD(address));
    }
    for (uint32_t left = 1 + below(writer->random, 12); left > 0; left--) {
        put_instruction(writer);
    }
    PUT(writer, 0x31, WORD(LOG + 16 * number), 0xF5, 0xC5, 0xD5, 0xE5, 0x31, WORD(STACK));
}

static void put_vectors(uint8_t *image) {
    for (uint32_t vector = 0x40; vector <= 0x60; vector += 8) {
        PUT((&(struct writer){.at = image + vector}), 0xC3, WORD(0x70));
    }
    /* Folds DIV into RAM: push af, hl; ld hl, LOG; ldh a, (DIV); add (hl); rlca; ld (hl), a */
    PUT((&(struct writer){.at = image + 0x70}), 0xF5, 0xE5, 0x21, WORD(LOG), 0xF0, 0x04, 0x86, 0x07,
        0x77, 0xE1, 0xF1, 0xD9);
}

GByteArray *gb_babble(GRand *random) {
    static const uint16_t homes[] = {BODY, BODY, BODY, 0xD100};
    const uint16_t home = PICK(random, homes);
    GByteArray *image = gb_noise(random);
    put_vectors(image->data);
    struct writer writer = {random, image->data + ENTRY};
    if (home != BODY) {
        /* Copies the body: ld a, (hl+); ld (de), a; inc de; until h reaches its end */
        PUT(&writer, 0x21, WORD(BODY), 0x11, WORD(home), 0x2A, 0x12, 0x13, 0x7C, 0xFE,
            (BODY + BODY_BYTES) >> 8, 0x20, 0xF8);
    }
    if (g_rand_boolean(random)) {
        PUT(&writer, 0x3E, 0x01, 0xE0, 0x4D, 0x10, 0x00); /* double speed, on a Color */
    }
    /* Sets SP, TAC and IE; ei; jp */
    const uint32_t settings = g_rand_int(random);
    PUT(&writer, 0x31, WORD(STACK), 0x3E, settings & 7, 0xE0, 0x07, 0x3E, (uint8_t)(settings >> 8),
        0xE0, 0xFF, 0xFB, 0xC3, WORD(home));
    writer.at = image->data + BODY;
    for (uint32_t left = 1 + below(random, 20); left > 0; left--) {
        put_stanza(&writer, left);
    }
    PUT(&writer, 0xC3, WORD(home));
    g_assert(writer.at <= image->data + BODY + BODY_BYTES);
    return image;
}
