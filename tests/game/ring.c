#include "ring.h"

struct game game;
struct fighter *const p1 = &game.fighters[0];
struct fighter *const p2 = &game.fighters[1];

uint8_t hold(unsigned ticks, uint8_t pad_1, uint8_t pad_2) {
    uint8_t events = 0;
    while (ticks--) {
        game_step(&game, pad_1, pad_2);
        events |= game.events;
    }
    return events;
}

void wait_for(uint8_t phase) {
    for (unsigned ticks = 0; game.phase != phase; ticks++) {
        assert_true(ticks < 10000);
        hold(1, 0, 0);
    }
}

void face_off(uint8_t kind_1, uint8_t kind_2, uint8_t gap) {
    game_start(&game, GAME_VERSUS, 1);
    p1->kind = kind_1;
    p2->kind = kind_2;
    begin_match(&game);
    wait_for(PHASE_FIGHT);
    p1->x = (uint8_t)(ARENA_MIDDLE - gap / 2);
    p2->x = (uint8_t)(p1->x + gap);
}
