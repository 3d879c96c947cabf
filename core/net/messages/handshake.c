// Both consoles send a random byte and echo the other's, until theirs has come back five times.
//
// Every echo goes out behind a hello. So a console that has had five echoes has had five hellos,
// and once it has echoed those, its peer will finish too.
#include "net/messages/messages.h"

#include "gba/link_queue.h"

enum {
    ECHOES_NEEDED = 5
};

static uint8_t our_byte;
static uint8_t their_byte;
static unsigned hellos_heard;
static unsigned echoes_sent;
static unsigned echoes_heard;

void handshake_begin(uint8_t random_byte) {
    our_byte = random_byte;
    hellos_heard = echoes_sent = echoes_heard = 0;
}

void handshake_read(struct message message) {
    if (message.type == MESSAGE_HELLO) {
        their_byte = (uint8_t)message.payload;
        hellos_heard++;
    } else if (message.type == MESSAGE_ECHO && message.payload == our_byte) {
        echoes_heard++;
    }
}

static bool owes_echo(void) {
    return echoes_sent < hellos_heard && echoes_sent < ECHOES_NEEDED;
}

bool handshake_update(void) {
    if (link_backlog() == 0) {
        message_send(MESSAGE_HELLO, our_byte);
        if (owes_echo()) {
            message_send(MESSAGE_ECHO, their_byte);
            echoes_sent++;
        }
    }
    return echoes_heard >= ECHOES_NEEDED && !owes_echo();
}
