#include "packet.h"

struct packet hardened_packet;

_Static_assert(sizeof(struct packet) == HARDENED_PACKET_SIZE - 1, "a packet has no padding");

// CRC-32C, in four tables of bytes because a Game Boy has no wider registers. A CRC is linear, so
// each entry is the XOR of the entries of its bits.
#define TERM(index, bit, entry) (((index) >> (bit)) % 2 ? (entry) : 0U)
#define ENTRY(i, a, b, c, d, e, f, g, h)                                                           \
    (uint8_t)(TERM(i, 0, a) ^ TERM(i, 1, b) ^ TERM(i, 2, c) ^ TERM(i, 3, d) ^ TERM(i, 4, e) ^      \
              TERM(i, 5, f) ^ TERM(i, 6, g) ^ TERM(i, 7, h))
#define BYTE_0(i) ENTRY(i, 0x03, 0xF7, 0x1F, 0xCF, 0x6F, 0xDE, 0xBC, 0x78)
#define BYTE_1(i) ENTRY(i, 0x83, 0x70, 0x97, 0x58, 0xC7, 0x8E, 0x1D, 0x3B)
#define BYTE_2(i) ENTRY(i, 0x6B, 0x3B, 0x9A, 0xD9, 0x5E, 0xBD, 0x7B, 0xF6)
#define BYTE_3(i) ENTRY(i, 0xF2, 0xE1, 0xC7, 0x8A, 0x10, 0x20, 0x41, 0x82)
#define ROW_4(f, i) f(i), f((i) + 1), f((i) + 2), f((i) + 3)
#define ROW_16(f, i) ROW_4(f, i), ROW_4(f, (i) + 4), ROW_4(f, (i) + 8), ROW_4(f, (i) + 12)
#define ROW_64(f, i) ROW_16(f, i), ROW_16(f, (i) + 16), ROW_16(f, (i) + 32), ROW_16(f, (i) + 48)
#define ROW_256(f) ROW_64(f, 0), ROW_64(f, 64), ROW_64(f, 128), ROW_64(f, 192)

static const uint8_t crc_table[4][256] = {
    {ROW_256(BYTE_0)},
    {ROW_256(BYTE_1)},
    {ROW_256(BYTE_2)},
    {ROW_256(BYTE_3)},
};

// Four or more bits apart, so that a console's own packet, echoed and damaged, is not a peer's.
static const uint8_t sender_masks[HARDENED_MAX_PLAYERS] = {0xFF, 0xA5, 0x3C, 0x66};

// XORs the body's CRC, its sender and its session into the signature. That signs a packet whose
// signature is zero, and turns a true signature back into zero.
static void toggle_signature(uint8_t sender) {
    static uint8_t crc[4];
    crc[0] = crc[1] = crc[2] = crc[3] = 0xFF;
    for (uint8_t i = 0; i < (uint8_t)sizeof(hardened_packet.body); i++) {
        uint8_t entry = crc[0] ^ ((const uint8_t *)&hardened_packet)[i];
        crc[0] = crc_table[0][entry] ^ crc[1];
        crc[1] = crc_table[1][entry] ^ crc[2];
        crc[2] = crc_table[2][entry] ^ crc[3];
        crc[3] = crc_table[3][entry];
    }

    if (!(hardened_packet.body.data.ack & PACKET_HELLO)) {
        crc[0] ^= (uint8_t)hardened.seed;
        crc[1] ^= (uint8_t)(hardened.seed >> 8);
    }
    uint8_t mask = sender_masks[sender];
    hardened_packet.signature[0] ^= crc[0] ^ mask;
    hardened_packet.signature[1] ^= crc[1] ^ mask;
    hardened_packet.signature[2] ^= crc[2] ^ mask;
    hardened_packet.signature[3] ^= crc[3] ^ mask;
}

// Fills the outbox with the packet XOR `salt`, unless that would give a byte that looks like a
// packet's first.
static bool try_salt(uint8_t salt) {
    for (uint8_t i = 0; i < (uint8_t)sizeof(hardened_packet); i++) {
        uint8_t byte = ((const uint8_t *)&hardened_packet)[i] ^ salt;
        if (byte >= PACKET_MARK) {
            return false;
        }
        (hardened.outbox + 1)[i] = byte;
    }
    return true;
}

void hardened_packet_send(void) {
    hardened_packet.signature[0] = hardened_packet.signature[1] = 0;
    hardened_packet.signature[2] = hardened_packet.signature[3] = 0;
    toggle_signature(hardened.player);

    // Each of the 11 bytes rules out one salt, so one of the first 12 is good.
    uint8_t salt = 0;
    while (!try_salt(salt)) {
        salt += 0x10;
    }
    hardened.outbox[0] = PACKET_MARK | salt >> 4;
    hardened.outbox_at = 0;
}

bool hardened_packet_open(uint8_t sender, const volatile uint8_t *wire) {
    uint8_t salt = (uint8_t)(*wire << 4);
    for (uint8_t i = 0; i < (uint8_t)sizeof(hardened_packet); i++) {
        ((uint8_t *)&hardened_packet)[i] = *++wire ^ salt;
    }
    toggle_signature(sender);
    return !(hardened_packet.signature[0] | hardened_packet.signature[1] |
             hardened_packet.signature[2] | hardened_packet.signature[3]);
}
