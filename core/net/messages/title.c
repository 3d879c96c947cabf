// The title screen leaves the link alone. A console listens for a handshake only while it is
// sending one.
#include "net/messages/messages.h"

#include "gba/link_queue.h"

void title_enter(void) {
    link_close();
}

void title_update(void) {
}
