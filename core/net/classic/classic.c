#include "net/classic/classic.h"

#include "gb/link_byte.h"
#include "net/netcode.h"

enum {
    TIMEOUT_FRAMES = 15 * 60,
    UP_AND_DOWN = 0xC0,
};

uint8_t net_status;
uint8_t net_player;

static uint16_t frames_waited;
static uint8_t chance;

static void enter(enum net_status status) {
    net_status = status;
    frames_waited = 0;
}

static void give_up(enum net_status status) {
    link_close();
    enter(status);
}

void net_listen(void) {
    link_close();
    roles_listen();
    enter(NET_LISTENING);
}

void net_connect(void) {
    if (net_status == NET_LISTENING) {
        enter(NET_CONNECTING);
    }
}

void net_close(void) {
    give_up(NET_OFF);
}

void net_update(uint8_t pad) {
    if (net_status != NET_LISTENING && net_status != NET_CONNECTING) {
        return;
    }
    chance = (uint8_t)(chance * 5 + 1 + pad);
    enum classic_role role = roles_update(net_status == NET_CONNECTING, chance);
    if (role != ROLE_NONE) {
        net_player = role == ROLE_SLAVE;
        enter(NET_PLAYING);
    } else if (net_status == NET_CONNECTING && ++frames_waited == TIMEOUT_FRAMES) {
        give_up(NET_TIMED_OUT);
    }
}

bool net_exchange(uint8_t pad, uint8_t hints, uint16_t checksum, uint8_t pads[2]) {
    (void)checksum;
    if ((pad & UP_AND_DOWN) == UP_AND_DOWN) {
        pad ^= UP_AND_DOWN;
    }
    if (net_player == 0 ? master_exchange(pad, hints, pads) : slave_exchange(pad, hints, pads)) {
        frames_waited = 0;
        return true;
    }
    if (++frames_waited == TIMEOUT_FRAMES) {
        give_up(NET_LOST);
    }
    return false;
}
