#include "net/messages/messages.h"

#include "gba/link_queue.h"

// Types go on the wire as 1 to 14, so that no payload can make a reserved word.
enum {
    FIRST_TYPE = 1
};
_Static_assert(FIRST_TYPE + MESSAGE_TYPES <= 15, "type 15 could make 0xFFFF");

void message_send(enum message_type type, uint16_t payload) {
    link_send((uint16_t)((FIRST_TYPE + type) << 12 | (payload & MESSAGE_PAYLOAD_MASK)));
}

struct message message_decode(uint16_t word) {
    return (struct message){(word >> 12) - FIRST_TYPE, word & MESSAGE_PAYLOAD_MASK};
}
