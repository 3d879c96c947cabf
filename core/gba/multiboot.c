// The game's half of the protocol: the greeting and the header. The BIOS sends the rest.
#include "gba/multiboot.h"

#include "hardware.h"

#include <stdbool.h>

#define CARTRIDGE_HEADER ((const uint16_t *)0x08000000)

enum {
    HEADER_WORDS = 0x60,
    TRIES = 16,
    GAP_POLLS = 60, // over 36 us
    PATIENCE_POLLS = 100000,
    NORMAL_32_MASTER = 0x1001,
    EXACTLY = 0xFFFF,
    HIGH_BYTE = 0xFF00,

    CHOSEN = 0x6100,
    HELLO = 0x6200,
    PALETTE = 0x6300,
    HANDSHAKE = 0x6400,
    PRESENT = 0x7200,
    KEY = 0x7300,
    PLAIN_PALETTE = 0xF1,
    HANDSHAKE_BASE = 0x11,
};

// What the BIOS reads.
static struct {
    uint32_t scratch[5];
    uint8_t handshake;
    uint8_t unused[3];
    uint8_t keys[4]; // by child, from 1
    uint8_t palette;
    uint8_t unused_too;
    uint8_t children;
    const uint8_t *start;
    const uint8_t *end;
    uint32_t more_scratch[9];
} parameters;

static uint16_t control;

static void transfer(unsigned word) {
    for (unsigned poll = 0; poll < GAP_POLLS; poll++) {
        (void)REG_SIOCNT;
    }
    REG_SIODATA32 = word;
    REG_SIOMLT_SEND = (uint16_t)word;
    REG_SIOCNT = control | SIO_BUSY;
    for (unsigned poll = 0; poll < PATIENCE_POLLS && (REG_SIOCNT & SIO_BUSY); poll++) {
    }
}

// Returns the children that gave the reply, which has their own bit in it where `mask` lets it.
static uint8_t ask(unsigned word, unsigned reply, unsigned mask) {
    transfer(word);
    uint8_t children = 0;
    for (unsigned child = 1; child < (control & SIO_MULTIPLAYER ? 4U : 2U); child++) {
        if (((REG_SIOMULTI(child) ^ (reply | 1U << child)) & mask) == 0) {
            children |= (uint8_t)(1U << child);
        }
    }
    return children;
}

static bool all_reply(unsigned word, unsigned reply, unsigned mask) {
    return (ask(word, reply, mask) & parameters.children) == parameters.children;
}

static bool send_header(void) {
    bool sent = all_reply(CHOSEN | parameters.children, PRESENT, EXACTLY);
    for (unsigned word = 0; sent && word < HEADER_WORDS; word++) {
        sent = all_reply(CARTRIDGE_HEADER[word], (HEADER_WORDS - word) << 8, EXACTLY);
    }
    return sent && all_reply(HELLO, 0, EXACTLY) &&
           all_reply(HELLO | parameters.children, PRESENT, EXACTLY);
}

static bool agree_on_keys(void) {
    parameters.palette = PLAIN_PALETTE;
    for (unsigned tries = 1; !all_reply(PALETTE | PLAIN_PALETTE, KEY, HIGH_BYTE); tries++) {
        if (tries == TRIES) {
            return false;
        }
    }
    parameters.handshake = HANDSHAKE_BASE;
    for (unsigned child = 1; child < 4; child++) {
        parameters.keys[child] =
            parameters.children >> child & 1 ? (uint8_t)REG_SIOMULTI(child) : UINT8_MAX;
        parameters.handshake += parameters.keys[child];
    }
    return all_reply(HANDSHAKE | parameters.handshake, KEY, HIGH_BYTE);
}

static bool send_body(enum multiboot_wire wire) {
    register uintptr_t block_then_failure __asm__("r0") = (uintptr_t)&parameters;
    register unsigned mode __asm__("r1") = wire;
    __asm__ volatile("swi 0x25" : "+r"(block_then_failure), "+r"(mode) : : "r2", "r3", "memory");
    return block_then_failure == 0;
}

static enum multiboot_result send(enum multiboot_wire wire) {
    if ((control & SIO_MULTIPLAYER) && (REG_SIOCNT & SIO_CHILD)) {
        return MULTIBOOT_NOBODY;
    }
    for (unsigned tries = 0; tries < TRIES; tries++) {
        parameters.children = ask(HELLO, PRESENT, EXACTLY);
    }
    if (parameters.children == 0) {
        return MULTIBOOT_NOBODY;
    }
    return send_header() && agree_on_keys() && send_body(wire) ? MULTIBOOT_SENT : MULTIBOOT_FAILED;
}

enum multiboot_result multiboot_send(const uint8_t *image, const uint8_t *end,
                                     enum multiboot_wire wire) {
    parameters.start = image + 2 * HEADER_WORDS;
    parameters.end = end;
    control = wire == MULTIBOOT_MULTI_PLAYER ? SIO_MULTIPLAYER | SIO_BAUD_115200 : NORMAL_32_MASTER;
    REG_RCNT = RCNT_SERIAL;
    REG_SIOCNT = control;
    const enum multiboot_result result = send(wire);
    REG_SIOCNT = 0;
    REG_RCNT = RCNT_GPIO;
    return result;
}
