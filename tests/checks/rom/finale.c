/* Finale: a game in lockstep whose main loop never blocks, and which stops as `ending` says. A
 * wrong word makes a console hang up. */
#include "endings.h"
#include "port.h"

#include "hardware.h"

enum {
    WORD = 0x42,
    PATIENCE_FRAMES = 45,
};

volatile uint8_t ending;
volatile uint16_t tick;
volatile struct {
    uint8_t hash;
    uint8_t phase;
} game;

static volatile uint8_t frames;
static volatile bool leads;
static volatile bool stopped;
static volatile bool hangs_up;

static void on_vblank(void) {
    frames++;
    (void)start_is_held(); /* as many games do, stuck or not */
}

static void next_frame(void) {
    for (const uint8_t before = frames; frames == before;) {
        doze();
    }
}

static void step(void) {
    stopped = ending != ENDING_NONE && tick == LAST_STEP - 1;
    game.hash = (uint8_t)(game.hash * 5 + 1);
    if (stopped && (ending == ENDING_WINNER || ending == ENDING_STILL_SCREEN ||
                    ending == ENDING_BAD_HANDOVER)) {
        game.phase = 1;
    }
    tick++;
    if (stopped && ending == ENDING_LATE_WINNER) {
        game.phase = 1;
    }
}

static void on_serial(void) {
    if (port_read(leads) != WORD) {
        hangs_up = true;
    } else if (!stopped) {
        step();
    }
    port_load(WORD);
    if (!leads && !(stopped && (ending == ENDING_STILL_SCREEN || ending == ENDING_FREEZE))) {
        port_listen();
    }
}

static NOINLINE void show_results(void) {
    for (;;) {
        next_frame();
        if (!start_is_held() && leads) {
            port_start();
        }
    }
}

static void after_last_step(void) {
    static uint8_t waited;
    if (ending == ENDING_HANG_UP || (ending == ENDING_TIME_OUT && ++waited > PATIENCE_FRAMES)) {
        hangs_up = true;
    } else if (ending == ENDING_DEADLOCK || ending == ENDING_TIME_OUT) {
        port_listen();
    } else if (ending == ENDING_OWN_LOOP) {
        show_results();
    } else if (ending == ENDING_STILL_SCREEN || ending == ENDING_FREEZE) {
        for (;;) {
            next_frame();
        }
    } else if (ending == ENDING_BAD_HANDOVER) {
        for (;;) {
            next_frame();
            if (leads) {
                port_start();
            }
        }
    } else if (leads) {
        port_start();
    }
}

int main(void) {
    irq_set(IRQ_VBLANK, on_vblank);
    irq_set(IRQ_SERIAL, on_serial);
    port_open();
    port_load(WORD);
    port_listen();
    interrupts_on();
    for (;;) {
        next_frame();
        leads |= start_is_held();
        if (hangs_up) {
            port_close();
        } else if (stopped) {
            after_last_step();
        } else if (leads) {
            port_start();
        }
    }
}
