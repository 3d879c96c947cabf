// The slave cannot hold the master back, so it queues each exchange and plays one a frame.
#include "net/classic/classic.h"

#include "gb/link_byte.h"
#include "net/netcode.h"

// A slave that falls this many ticks behind between two sync points loses them all.
enum {
    QUEUE_SIZE = 64
};

static volatile uint8_t master_pads[QUEUE_SIZE];
static volatile uint8_t slave_pads[QUEUE_SIZE];
static volatile uint8_t queued;
static uint8_t played;

static volatile uint8_t latest_pad;
static volatile uint8_t offered;
static volatile bool syncing;

static void enqueue(uint8_t master_pad, uint8_t slave_pad) {
    uint8_t at = queued;
    master_pads[at] = master_pad;
    slave_pads[at] = slave_pad;
    queued = (uint8_t)(at + 1) & (QUEUE_SIZE - 1);
}

void slave_start(void) {
    queued = 0;
    played = 0;
    latest_pad = 0;
    offered = 0;
    syncing = false;
    enqueue(0, 0); // the first tick has no keys down
    link_arm(0);
    rearm_start();
}

static uint8_t answer_sync(uint8_t byte) {
    if (byte == CLASSIC_GO && offered == CLASSIC_GO_ANSWER) {
        syncing = false;
        return latest_pad;
    }
    if (byte == CLASSIC_GO || (byte == CLASSIC_SYNC && offered == CLASSIC_SYNC_ANSWER)) {
        return CLASSIC_GO_ANSWER;
    }
    return CLASSIC_SYNC_ANSWER;
}

uint8_t slave_answer(uint8_t byte) {
    if (syncing) {
        offered = answer_sync(byte);
    } else {
        // A master that is early at a sync point asks again.
        if (byte != CLASSIC_SYNC) {
            enqueue(byte, offered);
        }
        offered = latest_pad;
    }
    return offered;
}

bool slave_exchange(uint8_t pad, uint8_t hints, uint8_t pads[2]) {
    latest_pad = pad;
    if (played == queued) {
        return false;
    }
    pads[0] = master_pads[played];
    pads[1] = slave_pads[played];
    played = (uint8_t)(played + 1) & (QUEUE_SIZE - 1);
    if (hints & NET_HINT_SYNC) {
        interrupts_off();
        syncing = true;
        offered = CLASSIC_SYNC_ANSWER;
        link_replace(CLASSIC_SYNC_ANSWER);
        interrupts_on();
    }
    return true;
}
