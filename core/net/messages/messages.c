#include "net/messages/messages.h"

#include "gba/link_queue.h"
#include "net/netcode.h"

enum {
    TIMEOUT_FRAMES = 15 * 60
};

uint8_t net_status;
uint8_t net_player;

static uint8_t chance;
static unsigned silent_frames;
static bool started;
static bool first_tick_run;

void net_listen(void) {
    title_enter();
    net_status = NET_LISTENING;
}

void net_connect(void) {
    link_open();
    handshake_begin(chance);
    silent_frames = 0;
    net_status = NET_CONNECTING;
}

void net_close(void) {
    link_close();
    net_status = NET_OFF;
}

static void handle(struct message message) {
    silent_frames = 0;
    if (net_status == NET_CONNECTING) {
        handshake_read(message);
    } else if (!start_sync_agreed()) {
        start_sync_read(message);
    } else {
        inputs_read(message);
    }
}

static void update_session(void) {
    inbox_read(handle);
    if (++silent_frames > TIMEOUT_FRAMES) {
        link_close();
        net_status = net_status == NET_CONNECTING ? NET_TIMED_OUT : NET_LOST;
    } else if (net_status == NET_CONNECTING && handshake_update()) {
        start_sync_begin();
        inputs_begin();
        started = first_tick_run = false;
        net_player = link_player();
        net_status = NET_PLAYING;
    }
}

void net_update(uint8_t pad) {
    chance = (uint8_t)(chance * 5 + 1 + pad);
    if (net_status == NET_LISTENING) {
        title_update();
    } else if (net_status == NET_CONNECTING || net_status == NET_PLAYING) {
        update_session();
    }
}

bool net_exchange(uint8_t pad, uint8_t hints, uint16_t checksum, uint8_t pads[2]) {
    (void)hints;
    (void)checksum;
    // The first tick needs no keys. It runs at once, and its screen is up during the start sync.
    if (!first_tick_run) {
        first_tick_run = true;
        return inputs_take(pads);
    }
    started = started || start_sync_update();
    if (!started) {
        return false;
    }
    inputs_send(pad);
    return inputs_take(pads);
}
