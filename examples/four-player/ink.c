// Ink: two to four GBAs paint one board. A whole game on the `hardened` library.
#include "net/hardened/hardened.h"

#include "hardware.h"

#include <string.h>

enum {
    WIDTH = 30,
    HEIGHT = 20,
    TICKS_A_STEP = 4,

    KEY_START = 0x08,
    KEY_RIGHT = 0x10,
    KEY_LEFT = 0x20,
    KEY_UP = 0x40,
    KEY_DOWN = 0x80,

    // Tile n is filled with colour n.
    BLANK = 0,
    FIRST_INK = 1,
    FIRST_BRUSH = FIRST_INK + HARDENED_MAX_PLAYERS,
    ERROR = FIRST_BRUSH + HARDENED_MAX_PLAYERS,
    COLOURS,
    MAP_BLOCK = 8,
};

struct brush {
    uint8_t x;
    uint8_t y;
};

// Everything that must be the same on all consoles.
struct ink {
    uint8_t board[HEIGHT][WIDTH];
    struct brush brushes[HARDENED_MAX_PLAYERS];
    uint8_t checksum;
    volatile uint16_t tick;
};

struct ink ink;

static uint16_t frames;

static void start_game(void) {
    memset(&ink, 0, sizeof(ink));
    for (unsigned player = 0; player < hardened.players; player++) {
        ink.brushes[player] =
            (struct brush){(uint8_t)(4 + 7 * player), (uint8_t)(hardened.seed % HEIGHT)};
    }
}

static uint8_t move(uint8_t at, uint8_t size, bool back, bool forward) {
    return (uint8_t)((at + size + forward - back) % size);
}

static void step_game(const uint8_t *pads) {
    for (unsigned player = 0; player < hardened.players; player++) {
        struct brush *brush = &ink.brushes[player];
        uint8_t pad = pads[player];
        if (ink.tick % TICKS_A_STEP == 0) {
            brush->x = move(brush->x, WIDTH, pad & KEY_LEFT, pad & KEY_RIGHT);
            brush->y = move(brush->y, HEIGHT, pad & KEY_UP, pad & KEY_DOWN);
        }
        ink.board[brush->y][brush->x] = (uint8_t)(FIRST_INK + player);
        ink.checksum = (uint8_t)(ink.checksum * 5 + brush->x * 3 + brush->y);
    }
    // The compiler must not move the stores above past the tick, where linksoak samples them.
    __asm__ volatile("" ::: "memory");
    ink.tick++;
}

static void put(unsigned x, unsigned y, unsigned tile) {
    VRAM[MAP_BLOCK * 1024 + y * 32 + x] = (uint16_t)tile;
}

static void fill(unsigned tile) {
    for (unsigned y = 0; y < HEIGHT; y++) {
        for (unsigned x = 0; x < WIDTH; x++) {
            put(x, y, tile);
        }
    }
}

static void draw_brushes(unsigned first_tile) {
    for (unsigned player = 0; player < hardened.players; player++) {
        put(ink.brushes[player].x, ink.brushes[player].y, first_tile + player);
    }
}

static void start_video(void) {
    static const uint16_t colours[COLOURS] = {0x1084, 0x10D4, 0x5104, 0x1224, 0x0A75,
                                              0x3DFF, 0x7EAC, 0x3FEF, 0x3FFF, 0x000F};
    for (unsigned colour = 0; colour < COLOURS; colour++) {
        PALETTE_RAM[colour] = colours[colour];
        for (unsigned i = 0; i < 16; i++) {
            VRAM[colour * 16 + i] = (uint16_t)(colour * 0x1111);
        }
    }
    REG_BGCNT(0) = MAP_BLOCK << 8;
    REG_DISPCNT = 0x0100; // mode 0, background 0
}

static uint8_t next_frame(void) {
    wait_vblank();
    frames++;
    return (uint8_t)~REG_KEYINPUT;
}

// Shows a square for each player. Left and Right change their number, and Start connects.
static uint8_t choose_players(void) {
    uint8_t players = HARDENED_MAX_PLAYERS;
    uint8_t held = 0xFF;
    for (;;) {
        uint8_t pad = next_frame();
        uint8_t pressed = pad & (uint8_t)~held;
        held = pad;
        if (pressed & KEY_START) {
            return players;
        }
        if ((pressed & KEY_LEFT) && players > 2) {
            players--;
        } else if ((pressed & KEY_RIGHT) && players < HARDENED_MAX_PLAYERS) {
            players++;
        }
        for (unsigned player = 0; player < HARDENED_MAX_PLAYERS; player++) {
            put(11 + 2 * player, 9, player < players ? FIRST_BRUSH + player : BLANK);
        }
    }
}

// Returns when the link gives up.
static void play(uint8_t players) {
    hardened_open(players, hardened_port_delay, frames);
    hardened_port_open();
    bool started = false;
    while (hardened.status <= HARDENED_PLAYING) {
        uint8_t pad = next_frame();
        hardened_update();
        hardened_port_update(pad);
        if (!started && hardened.status == HARDENED_PLAYING) {
            started = true;
            start_game();
        }
        uint8_t pads[HARDENED_MAX_PLAYERS];
        if (hardened_exchange(pad, ink.checksum, pads)) {
            draw_brushes(FIRST_INK);
            step_game(pads);
            draw_brushes(FIRST_BRUSH);
        }
    }
    hardened_port_close();
}

int main(void) {
    start_video();
    irq_set(IRQ_VBLANK, NULL);
    interrupts_on();
    for (;;) {
        uint8_t players = choose_players();
        fill(BLANK);
        play(players);
        fill(ERROR);
    }
}
