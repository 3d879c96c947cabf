#include "images.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    ROM = 0x08000000,
    ENTRY = 0x100,
    HANDLER = 0x200,
    BODY = 0x400,
    BODY_WORDS = 0x500,
    STACK = 0x03007000,
    LOG = 0x02030000,
    SHORTEST_PATCH = 24,
    LOADED = 8, /* registers that each stanza begins by loading */
};

#define ARM_BRANCH(from, to) (0xEA000000U | (((to) - (from)-8U) >> 2 & 0xFFFFFF))

struct writer {
    GRand *random;
    uint8_t *bytes;
    uint32_t at;
    uint32_t home; /* where the body runs */
    uint32_t last_code;
};

static void put(struct writer *writer, uint32_t value, uint32_t size) {
    memcpy(writer->bytes + writer->at, &value, size);
    writer->at += size;
}

static void put_words(struct writer *writer, const uint32_t *words, size_t count) {
    for (size_t index = 0; index < count; index++) {
        put(writer, words[index], 4);
    }
}

#define PUT_ARM(writer, ...)                                                                       \
    put_words(writer, (const uint32_t[]){__VA_ARGS__},                                             \
              sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))
/* ldr rN, [pc]; b over the value */
#define LOAD(reg, value) 0xE59F0000U | (reg) << 12, 0xEA000000U, (value)
/* str r1, [r0] */
#define STORE(address, value) LOAD(0, address), LOAD(1, value), 0xE5801000U

static GByteArray *with_header(GRand *random) {
    static const guint sizes[] = {0x2000, 0x2000, 0x2346, 0x8000, 0x40004, 0x80000};
    GByteArray *image = random_bytes(random, PICK(random, sizes));
    memset(image->data, 0, ENTRY);
    struct writer writer = {.bytes = image->data};
    put(&writer, ARM_BRANCH(0, ENTRY), 4);
    image->data[0xB2] = 0x96;
    /* A backward branch here tells mGBA that this is not multiboot. */
    writer.at = 0xC0;
    put(&writer, ARM_BRANCH(0xC0, 0), 4);
    return image;
}

GByteArray *gba_noise(GRand *random) {
    GByteArray *image = with_header(random);
    if (g_rand_boolean(random)) {
        /* add r0, pc, #1; bx r0 */
        PUT_ARM((&(struct writer){.bytes = image->data, .at = ENTRY}), 0xE28F0001, 0xE12FFF10);
    }
    return image;
}

static uint32_t pointer_or_number(struct writer *writer) {
    static const uint32_t bases[] = {0x02000000, 0x0203FFC0, 0x03000000, 0x03004000, 0x04000100,
                                     0x04000120, 0x04000128, 0x04000000, 0x05000000, 0x06000000,
                                     0x06017FC0, 0x07000000, 0x08001FC0, 0x0E000000, 0x7FFFFFE0};
    GRand *random = writer->random;
    const uint32_t kind = below(random, 64);
    if (kind == 0) {
        return writer->home + 4 * below(random, BODY_WORDS);
    }
    if (kind < 4) {
        return 0x04000128;
    }
    if (kind < 36) {
        return PICK(random, bases) + (below(random, 32) & (kind < 8 ? ~0U : ~3U));
    }
    return kind < 52 ? below(random, 40) : g_rand_int(random);
}

/* `ahead` counts the instructions that are left in the stanza. */
static uint32_t thumb_instruction(GRand *random, uint32_t ahead) {
    for (;;) {
        const uint32_t opcode = g_rand_int(random) & 0xFFFF;
        if (opcode >> 12 == 0xD && ahead > 0) {
            const uint32_t offset = below(random, 16) == 0 ? 0xFD : below(random, ahead);
            return 0xD000 | below(random, 14) << 8 | offset;
        }
        const bool jumps = opcode >> 8 == 0x47 || opcode >> 8 == 0xBD || opcode >= 0xD000 ||
                           (opcode & 0xFC85) == 0x4485;
        const bool is_undefined =
            opcode >> 12 == 0xB && opcode >> 8 != 0xB0 && (opcode & 0x0600) != 0x0400;
        if (!jumps && !is_undefined) {
            return opcode;
        }
    }
}

static uint32_t arm_instruction(GRand *random, uint32_t ahead) {
    /* Bits that are set, and bits that are random. The registers are r0-r7. */
    static const uint32_t forms[][2] = {
        {0x00000000, 0x00F77FE7}, {0x01800000, 0x00777FE7}, {0x01100000, 0x00670FE7},
        {0x00000010, 0x00F77767}, {0x01800010, 0x00777767}, {0x02000000, 0x00F77FFF},
        {0x03800000, 0x00777FFF}, {0x03100000, 0x00670FFF}, {0x00000090, 0x00377707},
        {0x00800090, 0x00777707}, {0x04000000, 0x01F7701F}, {0x06000000, 0x01F771E7},
        {0x004000B0, 0x01B7700F}, {0x001000D0, 0x01E77027}, {0x08000000, 0x01B700FF},
        {0x01000090, 0x00477007}, {0x010F0000, 0x00007000}, {0x0128F000, 0x00000007},
        {0x0080000F, 0x00177000}, {0x059F0000, 0x004070FF},
    };
    const uint32_t condition = (below(random, 3) == 0 ? below(random, 14) : 14) << 28;
    if (below(random, 100) == 0) {
        return condition | (g_rand_int(random) & 0x09FFFFFF); /* any registers, and any mode */
    }
    if (below(random, 10) == 0 && ahead > 0) {
        return below(random, 14) << 28 | 0x0A000000 |
               (below(random, 16) == 0 ? 0xFFFFFD : below(random, ahead));
    }
    const uint32_t *form = PICK(random, forms);
    return condition | form[0] | (g_rand_int(random) & form[1]);
}

/* Flips a bit of the code at `target`, in one of the ways that memory can be written. */
static void put_patch(struct writer *writer, uint32_t target) {
    static const uint32_t stores[] = {0xE5889000, 0xE5C89000, 0xE1C890B0, 0xE8880200, 0xE108A099};
    GRand *random = writer->random;
    const uint32_t mirror = writer->home < 0x04000000 ? below(random, 2) << 18 : 0;
    /* ldr r9, [r8]; eor r9, r9, #1 */
    PUT_ARM(writer, LOAD(8, writer->home + target - BODY + mirror), 0xE5989000, 0xE2299001);
    if (below(random, 4) != 0) {
        PUT_ARM(writer, PICK(random, stores)); /* str, strb, strh, stm or swp */
        return;
    }
    /* By DMA: str r9, [sp]; mov r9, r8; mov r8, sp; stmia r11, {r8-r10} */
    PUT_ARM(writer, 0xE58D9000, 0xE1A09008, 0xE1A0800D, LOAD(10, 0x84000001), LOAD(11, 0x040000D4),
            0xE88B0700);
}

/* Loads registers, runs instructions, and folds what came of them into RAM. */
static void put_stanza(struct writer *writer) {
    GRand *random = writer->random;
    /* add r0, pc, #4; ldmia r0, {r0-r7, sp}; b over the values */
    PUT_ARM(writer, 0xE28F0004, 0xE89020FF, 0xEA000000 | LOADED);
    for (uint32_t index = 0; index < LOADED; index++) {
        put(writer, pointer_or_number(writer), 4);
    }
    put(writer, STACK, 4);
    const uint32_t count = 2 + 2 * below(random, 12);
    if (below(random, 3) == 0) {
        /* Code that has just run, or that may be in the pipeline already. */
        const bool is_ahead = writer->last_code == 0 || g_rand_boolean(random);
        put_patch(writer, is_ahead ? writer->at + SHORTEST_PATCH + 4 * below(random, 4)
                                   : writer->last_code);
    }
    writer->last_code = writer->at + 8;
    if (g_rand_boolean(random)) {
        PUT_ARM(writer, 0xE28FE001, 0xE12FFF1E); /* add lr, pc, #1; bx lr */
        for (uint32_t left = count; left-- > 0;) {
            put(writer, thumb_instruction(random, left), 2);
        }
        put(writer, 0x46C04778, 4); /* bx pc; nop */
    } else {
        for (uint32_t left = count; left-- > 0;) {
            put(writer, arm_instruction(random, left), 4);
        }
    }
    /* mrs r8, cpsr; stmia lr, {r0-r8}; ldr r0, [lr, #-4]; add r0, r1, r0, ror #5; str it */
    PUT_ARM(writer, LOAD(14, LOG + writer->at * 2), 0xE10F8000, 0xE88E01FF, 0xE51E0004, 0xE08102E0,
            0xE50E0004);
}

static void put_start(struct writer *writer) {
    GRand *random = writer->random;
    writer->at = ENTRY;
    PUT_ARM(writer, STORE(0x04000204, g_rand_int(random) & 0x5FFF),
            STORE(0x03007FFC, ROM + HANDLER), STORE(0x04000134, 0), STORE(0x04000128, 0x6003),
            STORE(0x0400010C, 0x00C0C000 | below(random, 0x3C00)),
            STORE(0x04000200, g_rand_int(random) & 0xFF), STORE(0x04000208, 1));
    /* DMA copies the body: stmia r0, {r1-r3}. Then bx r2. */
    const uint32_t control = writer->home < ROM ? 0x84000000 | BODY_WORDS : 0;
    PUT_ARM(writer, LOAD(0, 0x040000D4), LOAD(1, ROM + BODY), LOAD(2, writer->home),
            LOAD(3, control), 0xE880000E, 0xE12FFF12);
    g_assert(writer->at <= HANDLER);

    /* Acknowledges all, and folds the address that it interrupted into RAM. */
    writer->at = HANDLER;
    PUT_ARM(writer, LOAD(0, 0x04000200), 0xE5901000, 0xE5801000, LOAD(0, LOG), 0xE5901000,
            0xE59D2014, 0xE08212E1, 0xE5801000, 0xE12FFF1E);
}

GByteArray *gba_babble(GRand *random) {
    static const uint32_t homes[] = {ROM + BODY, ROM + BODY, ROM + BODY, 0x0A000000 + BODY,
                                     0x02010000, 0x03001000, 0x03001000, 0x06004000};
    GByteArray *image = with_header(random);
    struct writer writer = {.random = random, .bytes = image->data, .home = PICK(random, homes)};
    put_start(&writer);
    writer.at = BODY;
    for (uint32_t left = 1 + below(random, 20); left > 0; left--) {
        put_stanza(&writer);
    }
    put(&writer, ARM_BRANCH(writer.at, BODY), 4);
    g_assert(writer.at <= BODY + 4 * BODY_WORDS);
    return image;
}
