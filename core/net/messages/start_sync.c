// Player 1 asks until player 2 answers. The answer takes a frame to be read, so player 2 waits
// that frame, and both start together.
#include "net/messages/messages.h"

#include "gba/link_queue.h"

static bool agreed;
static bool must_wait;

void start_sync_begin(void) {
    agreed = false;
    must_wait = false;
}

void start_sync_read(struct message message) {
    if (message.type != MESSAGE_START) {
        return;
    }
    agreed = true;
    if (link_player() == 1) {
        message_send(MESSAGE_START, 0);
        must_wait = true;
    }
}

bool start_sync_agreed(void) {
    return agreed;
}

bool start_sync_update(void) {
    if (!agreed && link_player() == 0 && link_backlog() == 0) {
        message_send(MESSAGE_START, 0);
    }
    bool go = agreed && !must_wait;
    must_wait = false;
    return go;
}
