/* Duet: the smallest game in lockstep. Whoever presses START leads, and the two swap a byte a
 * frame. It is correct until a test sets `flaw`. */
#include "flaws.h"
#include "port.h"

#include "hardware.h"

enum {
    ROUND_STEPS = 40,
    LATE_STEPS = 2 * ROUND_STEPS + 5,
    LONG_STRIDE = 20,
    FIRST_SHORT_TICK = 200,
    LAST_SHORT_TICK = 249,
    FIRST_TICK = 0xFFB0,
    LOG_INFO = 3,
    LOG_FATAL = 0,
};

enum phase {
    PHASE_TITLE,
    PHASE_PLAY,
    PHASE_GAVE_UP
};

struct side {
    uint8_t score;
    uint8_t sparkle; /* each console has its own */
};

struct game {
    uint8_t sum;
    struct side sides[2];
};

volatile uint8_t flaw;
volatile enum phase phase;
volatile bool leads;
volatile struct game game;
volatile struct game *volatile current;
volatile uint8_t mine;
volatile uint8_t yours;
volatile uint16_t steps;
volatile uint8_t tick8;
volatile uint16_t tick16;
volatile uint16_t round_tick;
volatile uint16_t stride_tick;
volatile uint8_t short_tick;
volatile uint8_t scratch; /* differs only while short_tick restarts */
volatile uint8_t always_zero;
volatile uint8_t never_used;
volatile uint8_t setting = 7;
volatile uint8_t strays; /* bytes that no console would send */

/* The follower plays these rounds LATE_STEPS after the leader. */
volatile uint16_t late_tick;
volatile uint8_t late_total;

/* These count from power-on, so consoles are as far apart as their boots. */
volatile uint16_t age;
volatile uint8_t age_hash;

static volatile uint8_t inbox;
static volatile bool has_mail;

static bool flawed(uint8_t kind) {
    return flaw == kind && steps == FLAWED_STEP;
}

static void on_vblank(void) {
    age_hash = (uint8_t)(age_hash * 5 + 1);
    age++;
}

static void on_serial(void) {
    if (!flawed(FLAW_DEAF)) {
        inbox = port_read(leads);
    }
    has_mail = true;
}

static void next_frame(void) {
    for (const uint8_t before = age_hash; age_hash == before;) {
        doze();
    }
}

static NOINLINE void post(uint8_t byte) {
    port_load(byte);
}

static NOINLINE uint8_t collect(void) {
    while (!has_mail) {
    }
    has_mail = false;
    return inbox;
}

static NOINLINE void cheat(void) {
    game.sides[1].score = 200;
}

static NOINLINE void sulk(void) {
    while (flaw != FLAW_NONE) {
        halt();
    }
}

static NOINLINE void spin(void) {
    while (flaw != FLAW_NONE) {
    }
}

static void misbehave(void) {
    if (flawed(FLAW_CHEAT)) {
        cheat();
    } else if (flawed(FLAW_SULK)) {
        sulk();
    } else if (flawed(FLAW_SPIN)) {
        spin();
    } else if (flawed(FLAW_CRASH)) {
        crash();
    } else if (flawed(FLAW_GIVE_UP)) {
        phase = PHASE_GAVE_UP;
        sulk();
    } else if (flawed(FLAW_FATAL)) {
        log_line(LOG_FATAL, "queue 7 is full");
    } else if (flawed(FLAW_MISCOPY)) {
        yours++;
    } else if (flawed(FLAW_LEAVE)) {
        port_close();
        sulk();
    } else if (flawed(FLAW_SKIP)) {
        tick16 += 1000;
    }
}

static void count_oddly(void) {
    always_zero = never_used & setting;
    stride_tick += LONG_STRIDE;
    if (short_tick == LAST_SHORT_TICK) {
        scratch = mine;
        short_tick = 0;
    } else {
        scratch = game.sum;
        short_tick++;
    }
    if (leads || steps > LATE_STEPS) {
        late_total = (uint8_t)(late_total + (flawed(FLAW_CHEAT) ? 2 : 1));
        late_tick = late_tick == ROUND_STEPS ? 0 : (uint16_t)(late_tick + 1);
    }
}

static NOINLINE void advance(uint8_t sent, uint8_t got) {
    mine = sent;
    yours = got;
    if (got > 200) {
        strays++;
    }
    game.sum = (uint8_t)(game.sum + sent + got);
    game.sides[0].score = leads ? sent : got;
    game.sides[1].score = leads ? got : sent;
    game.sides[0].sparkle = game.sides[1].sparkle = sent;
    steps++;
    misbehave();
    tick8++;
    tick16++;
    round_tick = round_tick == ROUND_STEPS ? 0 : (uint16_t)(round_tick + 1);
    count_oddly();
}

static void lead(uint8_t byte) {
    next_frame();
    port_start();
    if (flawed(FLAW_START_TWICE)) {
        port_start();
    } else if (flawed(FLAW_SEND_LATE)) {
        port_load((uint8_t)~byte);
    }
}

static uint8_t next_byte(void) {
    return (uint8_t)(steps % 64 + (leads ? 1 : 101));
}

/* The first transfer only tells the follower that the game begins. */
static void title(void) {
    port_listen();
    while (!has_mail && !leads) {
        doze();
        leads = start_is_held();
    }
    if (leads) {
        lead(0);
    }
    while (!has_mail) {
    }
    has_mail = false;
}

int main(void) {
    tick8 = (uint8_t)FIRST_TICK;
    tick16 = FIRST_TICK;
    short_tick = FIRST_SHORT_TICK;
    irq_set(IRQ_VBLANK, on_vblank);
    irq_set(IRQ_SERIAL, on_serial);
    port_open();
    interrupts_on();
    title();
    log_line(LOG_INFO, "playing");
    current = &game;
    phase = PHASE_PLAY;
    for (;;) {
        const uint8_t byte = next_byte();
        post(byte);
        if (leads) {
            lead(byte);
        } else {
            if (flawed(FLAW_DAWDLE)) {
                next_frame();
                next_frame();
            }
            port_listen();
        }
        advance(byte, collect());
    }
}
