// Replaces core/net/messages/title.c.
#include "net/messages/messages.h"

#include "gba/link_queue.h"

void title_enter(void) {
    link_open();
}

// MISTAKE: answers a handshake without sending one.
static void answer(struct message message) {
    if (message.type == MESSAGE_HELLO) {
        message_send(MESSAGE_ECHO, message.payload);
    }
}

void title_update(void) {
    inbox_read(answer);
}
