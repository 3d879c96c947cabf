// The first to choose versus calls, and is master if the call is answered. A call that is not, as
// when both call at once, is followed by a random time of listening.
#include "net/classic/classic.h"

#include "gb/link_byte.h"

enum {
    STUCK_FRAMES = 15
};

static volatile bool called;
static volatile bool calling;
static uint8_t frames_shifted;
static uint8_t frames_to_next_call;

static void on_byte(void) {
    if (calling || link_busy()) {
        return;
    }
    if (link_byte() == CLASSIC_CALL) {
        called = true;
        slave_start();
    } else {
        link_arm(CLASSIC_CALL_ANSWER);
    }
}

void roles_listen(void) {
    called = false;
    calling = false;
    frames_to_next_call = 0;
    link_arm(CLASSIC_CALL_ANSWER);
    link_open(on_byte);
}

static enum classic_role finish_call(uint8_t chance) {
    if (link_busy()) {
        return ROLE_NONE;
    }
    if (link_byte() == CLASSIC_CALL_ANSWER) {
        master_start();
        return ROLE_MASTER;
    }
    roles_listen();
    frames_to_next_call = (uint8_t)(2 + (chance >> 5));
    return ROLE_NONE;
}

// Runs with interrupts off, so that a call cannot complete under it.
static void listen_or_call(bool versus_chosen) {
    if (link_byte() != CLASSIC_CALL_ANSWER) {
        // A call is coming in. If it never ends, we were armed in the middle of one.
        if (++frames_shifted == STUCK_FRAMES) {
            frames_shifted = 0;
            link_arm(CLASSIC_CALL_ANSWER);
        }
        return;
    }
    frames_shifted = 0;
    if (frames_to_next_call) {
        frames_to_next_call--;
    } else if (versus_chosen) {
        calling = true;
        link_send(CLASSIC_CALL);
    }
}

enum classic_role roles_update(bool versus_chosen, uint8_t chance) {
    if (calling) {
        return finish_call(chance);
    }
    interrupts_off();
    if (!called) {
        listen_or_call(versus_chosen);
    }
    interrupts_on();
    return called ? ROLE_SLAVE : ROLE_NONE;
}
