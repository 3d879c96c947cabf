#include "shell/session.h"

#include "net/netcode.h"

struct game game;

bool session_step(uint8_t keys) {
    uint8_t hints = game_in_fight(&game) ? NET_HINT_FIGHT : 0;
    if (game_at_sync_point(&game)) {
        hints |= NET_HINT_SYNC;
    }
    uint8_t pads[2];
    if (!net_exchange(keys, hints, game_checksum(&game), pads)) {
        return false;
    }
    game_step(&game, pads[0], pads[1]);
    return true;
}
