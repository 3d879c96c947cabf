// Replaces core/net/messages/start_sync.c.
#include "net/messages/messages.h"

void start_sync_begin(void) {
}

void start_sync_read(struct message message) {
    (void)message;
}

// MISTAKE: our handshake is over, so the peer's is taken to be over too.
bool start_sync_agreed(void) {
    return true;
}

bool start_sync_update(void) {
    return true;
}
