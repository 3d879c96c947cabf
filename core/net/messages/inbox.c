#include "net/messages/messages.h"

#include "gba/link_queue.h"

// Reads everything: the peer may send more than one message in a frame.
void inbox_read(void (*handle)(struct message)) {
    uint16_t word;
    while (link_read(&word)) {
        handle(message_decode(word));
    }
}
