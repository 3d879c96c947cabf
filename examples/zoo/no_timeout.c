// Wraps net_exchange() of the `hardened` netcode.
#include "net/hardened/hardened.h"

#include "hardware.h"
#include "wrap.h"

WRAP(bool, net_exchange, uint8_t pad, uint8_t hints, uint16_t checksum, uint8_t pads[2]);

bool wrap_net_exchange(uint8_t pad, uint8_t hints, uint16_t checksum, uint8_t pads[2]) {
    // MISTAKE: the peer's pad is the only way out of this loop.
    while (!real_net_exchange(pad, hints, checksum, pads)) {
        wait_vblank();
        hardened_update();
    }
    return true;
}
