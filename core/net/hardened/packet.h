// The wire format: a body of seven bytes, signed with a CRC and framed.
#ifndef HARDENED_PACKET_H
#define HARDENED_PACKET_H

#include "hardened.h"

enum {
    PACKET_PADS = 4,
    PACKET_HELLO = 0x80, // in the first byte of a body
    PACKET_ACK_MASK = 0x7F,
    PACKET_VERSION = 1,
    PACKET_MARK = 0xF0, // only the first byte of a packet is this or more
};

struct packet_data {
    uint8_t ack;      // pads that the sender holds from every peer, modulo 128
    uint8_t end;      // the sender's count of pads after those below
    uint8_t checksum; // of the state in which the last of them was given
    uint8_t pads[PACKET_PADS];
};

struct packet_hello {
    uint8_t kind; // PACKET_HELLO
    uint8_t version;
    uint8_t players;
    uint8_t delay;
    uint8_t nonce_low;
    uint8_t nonce_high;
    uint8_t zero;
};

struct packet {
    union {
        struct packet_data data;
        struct packet_hello hello;
    } body;
    uint8_t signature[4];
};

// The packet being read or written.
extern struct packet hardened_packet;

// Signs hardened_packet as ours and puts it in the outbox, which must be empty.
void hardened_packet_send(void);

// Unframes `wire` into hardened_packet. Returns whether `sender` signed it, in this session.
bool hardened_packet_open(uint8_t sender, const volatile uint8_t *wire);

#endif
