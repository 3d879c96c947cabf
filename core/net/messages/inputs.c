// Lockstep with an input delay. A console sends its keys when they change, and a tick message
// every frame: a new one, or the last one again while it waits, to show that it is alive.
#include "net/messages/messages.h"

#include "gba/link_queue.h"
#include "net/netcode.h"

enum {
    DELAY = 2,
    BLANK_TICKS = 1 + DELAY, // the tick before the start sync, and those that the delay leaves
    HISTORY = 8,
};

struct stream {
    unsigned count; // ticks for which the keys are known
    uint8_t keys;
    uint8_t pads[HISTORY];
};

static struct stream ours;
static struct stream theirs;
static unsigned tick;

static void close_tick(struct stream *stream) {
    stream->pads[stream->count++ % HISTORY] = stream->keys;
}

void inputs_begin(void) {
    ours = theirs = (struct stream){.count = BLANK_TICKS};
    tick = 0;
}

void inputs_read(struct message message) {
    if (message.type == MESSAGE_KEYS) {
        theirs.keys = (uint8_t)message.payload;
    } else if (message.type == MESSAGE_TICK &&
               message.payload == (theirs.count & MESSAGE_PAYLOAD_MASK)) {
        close_tick(&theirs);
    }
}

void inputs_send(uint8_t pad) {
    if (ours.count <= tick + DELAY) {
        if (pad != ours.keys) {
            ours.keys = pad;
            message_send(MESSAGE_KEYS, pad);
        }
        close_tick(&ours);
    } else if (link_backlog()) {
        return;
    }
    message_send(MESSAGE_TICK, (uint16_t)(ours.count - 1));
}

bool inputs_take(uint8_t pads[2]) {
    if (tick == ours.count || tick == theirs.count) {
        return false;
    }
    pads[net_player] = ours.pads[tick % HISTORY];
    pads[1 - net_player] = theirs.pads[tick % HISTORY];
    tick++;
    return true;
}
