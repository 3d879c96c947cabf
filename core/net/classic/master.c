// The master starts one transfer a frame and plays its result in the next.
#include "net/classic/classic.h"

#include "gb/link_byte.h"
#include "net/netcode.h"

#include <stddef.h>

// For the slave to reach the same tick and offer its answer.
enum {
    PAUSE_FRAMES = 4
};

static uint8_t sent;
static uint8_t pause;

static void send(uint8_t byte) {
    sent = byte;
    link_send(byte);
}

void master_start(void) {
    link_open(NULL);
    // The first tick has no keys down.
    sent = 0;
    link_replace(0);
    pause = 0;
}

bool master_exchange(uint8_t pad, uint8_t hints, uint8_t pads[2]) {
    if (!link_rested(hints & NET_HINT_FIGHT ? LINK_MS(5) : LINK_MS(10))) {
        return false;
    }
    uint8_t answer = link_byte();
    if (pause) {
        if (--pause == 0) {
            send(CLASSIC_SYNC);
        }
    } else if (sent == CLASSIC_SYNC) {
        send(answer == CLASSIC_SYNC_ANSWER ? CLASSIC_GO : CLASSIC_SYNC);
    } else if (sent == CLASSIC_GO) {
        send(answer == CLASSIC_GO_ANSWER ? pad : CLASSIC_GO);
    } else {
        pads[0] = sent;
        pads[1] = answer;
        if (hints & NET_HINT_SYNC) {
            pause = PAUSE_FRAMES;
        } else {
            send(pad);
        }
        return true;
    }
    return false;
}
