// Replaces core/net/messages/inbox.c.
#include "net/messages/messages.h"

#include "gba/link_queue.h"

void inbox_read(void (*handle)(struct message)) {
    uint16_t word;
    if (link_read(&word)) { // MISTAKE: `if` for `while`
        handle(message_decode(word));
    }
}
