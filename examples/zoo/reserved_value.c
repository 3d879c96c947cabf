// Replaces core/net/messages/codec.c.
#include "net/messages/messages.h"

#include "gba/link_queue.h"

// MISTAKE: types count from 0, so MESSAGE_TICK with a payload of 0 is the word for "nothing".
void message_send(enum message_type type, uint16_t payload) {
    link_send((uint16_t)(type << 12 | (payload & MESSAGE_PAYLOAD_MASK)));
}

struct message message_decode(uint16_t word) {
    return (struct message){word >> 12, word & MESSAGE_PAYLOAD_MASK};
}
