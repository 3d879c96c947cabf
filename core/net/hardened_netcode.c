// Cable Clash on the `hardened` library.
#include "net/netcode.h"

#include "net/hardened/hardened.h"

_Static_assert(NET_DESYNCED - NET_CONNECTING == HARDENED_DESYNCED - HARDENED_CONNECTING,
               "the two lists of statuses run in step");

uint8_t net_status;
uint8_t net_player;

static uint16_t frames;

void net_close(void) {
    hardened_port_close();
    net_status = NET_OFF;
}

void net_listen(void) {
    net_close();
    net_status = NET_LISTENING;
}

void net_connect(void) {
    hardened_port_close();
    hardened_open(2, hardened_port_delay, frames);
    hardened_port_open();
    net_status = NET_CONNECTING;
}

void net_update(uint8_t pad) {
    frames++;
    if (net_status >= NET_CONNECTING) {
        hardened_update();
        hardened_port_update(pad);
        net_status = (uint8_t)(NET_CONNECTING + hardened.status);
        net_player = hardened.player;
    }
}

bool net_exchange(uint8_t pad, uint8_t hints, uint16_t checksum, uint8_t pads[2]) {
    (void)hints;
    return hardened_exchange(pad, (uint8_t)(checksum ^ checksum >> 8), pads);
}
