// Two GBAs on a Game Boy cable: normal mode both ways, and the general-purpose pins.
#include "port.h"

enum {
    BYTE = SIO_NORMAL_8 | SIO_IRQ,
    WORD = SIO_NORMAL_32 | SIO_IRQ,
    MASTER = SIO_INTERNAL_CLOCK,
};

#define LEADER_WORD 0xC35A1234U
#define FOLLOWER_WORD 0x69F0ABCDU

const char SUITE_TITLE[] = "LINK SUITE: GAME BOY CABLE";

void listen(void) {
    enter_mode(WORD);
    REG_SIODATA32 = ANSWER;
    REG_SIOCNT = WORD | SIO_BUSY;
}

bool was_called(void) {
    if (!took_interrupt()) {
        return false;
    }
    if (REG_SIODATA32 == CALL) {
        return true;
    }
    listen();
    return false;
}

bool call(void) {
    enter_mode(WORD | MASTER);
    REG_SIODATA32 = CALL;
    time_transfer(WORD | MASTER);
    return REG_SIODATA32 == ANSWER;
}

static uint32_t own_word(void) {
    return leads ? LEADER_WORD : FOLLOWER_WORD;
}

static uint32_t peer_word(void) {
    return leads ? FOLLOWER_WORD : LEADER_WORD;
}

static uint16_t fold(uint32_t word) {
    return (uint16_t)(word * 3 >> 16 ^ word);
}

static void load(uint16_t control) {
    set_up(control);
    REG_SIODATA32 = own_word();
    REG_SIODATA8 = (uint8_t)own_word();
}

// A slave starts first. Returns the master's cycles.
static uint16_t exchange(uint16_t control) {
    load(control);
    beat();
    if (!(control & MASTER)) {
        REG_SIOCNT = control | SIO_BUSY;
    }
    after_beat();
    const uint32_t cycles = control & MASTER ? time_transfer(control) : 0;
    beat();
    return (uint16_t)cycles;
}

static void check_sizes_and_rates(void) {
    static const struct {
        const char *data;
        const char *time;
        uint16_t control;
        uint16_t cycles;
    } CASES[] = {
        {"8 BITS BOTH WAYS", "  CYCLES", BYTE, 512},
        {"32 BITS BOTH WAYS", "  CYCLES", WORD, 2048},
        {"8 BITS AT 2 MHZ", "  CYCLES", BYTE | SIO_FAST_CLOCK, 64},
        {"32 BITS AT 2 MHZ", "  CYCLES", WORD | SIO_FAST_CLOCK, 256},
    };
    for (unsigned index = 0; index < sizeof CASES / sizeof *CASES; index++) {
        const bool wide = CASES[index].control & SIO_NORMAL_32;
        const uint16_t cycles = exchange(CASES[index].control | (leads ? MASTER : 0));
        expect(DOCUMENTED, CASES[index].data, wide ? fold(REG_SIODATA32) : REG_SIODATA8,
               wide ? fold(peer_word()) : (uint8_t)peer_word());
        if (leads) {
            expect_near(HARDWARE_TESTED, CASES[index].time, cycles, CASES[index].cycles,
                        POLLING_CYCLES);
        }
    }
    expect(DOCUMENTED, "BOTH ARE INTERRUPTED", took_interrupt(), true);
    exchange(WORD | (leads ? 0 : MASTER));
    expect(DOCUMENTED, "THE ROLES CAN SWAP", fold(REG_SIODATA32), fold(peer_word()));
}

static void check_handshake(void) {
    set_up(WORD | SIO_SO_HIGH | (leads ? MASTER : 0));
    beat();
    expect(DOCUMENTED, "SI HIGH: NOT READY", REG_SIOCNT & SIO_SI_HIGH, SIO_SI_HIGH);
    beat();
    if (!leads) {
        REG_SIOCNT = WORD;
        REG_SIOCNT = WORD | SIO_BUSY;
    }
    beat();
    expect(DOCUMENTED, "SI LOW: SLAVE READY", REG_SIOCNT & SIO_SI_HIGH, leads ? 0 : SIO_SI_HIGH);
}

static void check_mismatches(void) {
    load(WORD | SIO_SO_HIGH | (leads ? MASTER : 0));
    after_beat();
    if (leads) {
        time_transfer(WORD | MASTER);
    }
    beat();
    expect(OUR_CHOICE, "AN UNARMED SLAVE", fold(REG_SIODATA32),
           fold(leads ? UINT32_MAX : own_word()));

    exchange(leads ? WORD | MASTER : BYTE);
    if (!leads) {
        expect(OUR_CHOICE, "8 BITS OF A WORD", REG_SIODATA8, LEADER_WORD >> 24);
    }

    exchange(WORD | MASTER);
    expect(OUR_CHOICE, "TWO MASTERS BOTH END", (REG_SIOCNT & SIO_BUSY) | took_interrupt(), true);
}

static void check_cancelling(void) {
    load(WORD | (leads ? MASTER : 0));
    beat();
    if (!leads) {
        REG_SIOCNT |= SIO_BUSY;
    }
    after_beat();
    if (leads) {
        REG_SIOCNT = WORD | MASTER | SIO_BUSY;
        spend_cycles(1000);
        REG_SIOCNT = WORD | MASTER;
    }
    beat();
    expect(OUR_CHOICE, "A MASTER CAN CANCEL", (REG_SIOCNT & SIO_BUSY) | took_interrupt(),
           leads ? 0 : SIO_BUSY);
}

// The leader drives SO and SC, and the follower has the SI interrupt.
static void drive(uint16_t levels) {
    beat();
    REG_RCNT = RCNT_GPIO | (leads ? (PIN_SO | PIN_SC) << RCNT_OUTPUT_SHIFT | levels : RCNT_SI_IRQ);
    beat();
}

static void check_pins(void) {
    const uint16_t wire = leads ? PIN_SO : PIN_SI;
    drive(PIN_SO);
    took_interrupt();
    expect(DOCUMENTED, "SC IS SHARED", REG_RCNT & (PIN_SC | wire), wire);
    drive(PIN_SC);
    expect(DOCUMENTED, "SO IS THE OTHER SI", REG_RCNT & (PIN_SC | wire), PIN_SC);
    expect(DOCUMENTED, "SI FALLS: INTERRUPT", took_interrupt(), !leads);
    drive(PIN_SO | PIN_SC);
    expect(DOCUMENTED, "SI RISES: NONE", took_interrupt(), false);
}

void run_linked(void) {
    check_sizes_and_rates();
    check_handshake();
    check_mismatches();
    check_cancelling();
    check_pins();
    check_patience();
}
