// Two to four GBAs on the GBA cable. The leader is the parent, on the small plug.
#include "port.h"

enum {
    MULTI = SIO_MULTIPLAYER | SIO_IRQ,
    FASTEST = MULTI | SIO_BAUD_115200,
    SLOWEST = MULTI | SIO_BAUD_9600,
    ABSENT = 0xFFFF,
    TIME_UNIT = 16, // cycles, so that the longest round fits a result
    LEAVING_STEPS = 24,
    LEAVING_STEP_CYCLES = 500,
};

const char SUITE_TITLE[] = "LINK SUITE: GBA CABLE";

static uint16_t first_control;
static unsigned players;
static unsigned place;

void listen(void) {
    enter_mode(FASTEST);
    REG_SIOMLT_SEND = ANSWER;
    first_control = REG_SIOCNT;
}

bool was_called(void) {
    if (took_interrupt()) {
        return REG_SIOMULTI(0) == CALL;
    }
    const uint16_t control = REG_SIOCNT;
    if (!(control & SIO_BUSY) && REG_SIOMULTI(0) != CALL) {
        first_control = control;
    }
    return false;
}

bool call(void) {
    REG_SIOMLT_SEND = CALL;
    time_transfer(FASTEST);
    return REG_SIOMULTI(1) == ANSWER;
}

static uint16_t word_of(unsigned player, uint16_t tag) {
    return (uint16_t)((player + 1) << 12 | tag);
}

// A bit for each slot that does not hold the word of the first `speakers` consoles, or silence.
static uint16_t wrong_slots(uint16_t tag, unsigned speakers) {
    uint16_t wrong = 0;
    for (unsigned slot = 0; slot < 4; slot++) {
        if (REG_SIOMULTI(slot) != (slot < speakers ? word_of(slot, tag) : ABSENT)) {
            wrong |= (uint16_t)(1U << slot);
        }
    }
    return wrong;
}

static void load(uint16_t control, uint16_t tag) {
    set_up(control);
    REG_SIOMLT_SEND = word_of(place, tag);
}

static void start_round(void) {
    after_beat();
    if (leads) {
        REG_SIOCNT |= SIO_BUSY;
    }
}

static void check_roles(void) {
    place = REG_SIOCNT >> SIO_ID_SHIFT & 3;
    for (players = 2; players < 4 && REG_SIOMULTI(players) != ABSENT; players++) {
    }
    expect(DOCUMENTED, "SI LOW ON PARENT ONLY", first_control & SIO_CHILD, leads ? 0 : SIO_CHILD);
    expect(DOCUMENTED, "ID 0 ON PARENT ONLY", place == 0, leads);

    set_up(FASTEST);
    beat();
    expect(DOCUMENTED, "SD HIGH: ALL READY", REG_SIOCNT & SIO_ALL_READY, SIO_ALL_READY);
    const bool leaves = place == players - 1;
    set_up(leaves ? SIO_NORMAL_8 : FASTEST);
    beat();
    expect(DOCUMENTED, "SD LOW: ONE IS NOT", REG_RCNT & PIN_SD, 0);
}

static void check_round(void) {
    load(SLOWEST, 0x111);
    start_round();
    while (!(REG_SIOCNT & SIO_BUSY) && in_time()) {
    }
    spend_cycles(4000);
    expect(DOCUMENTED, "ALL BECOME BUSY", REG_SIOCNT & SIO_BUSY, SIO_BUSY);
    expect(DOCUMENTED, "SC IS LOW MEANWHILE", REG_RCNT & PIN_SC, 0);
    expect(DOCUMENTED, "SLOTS ARE CLEARED", wrong_slots(0, 0), 0);
    beat();
    expect(DOCUMENTED, "ALL WORDS REACH ALL", wrong_slots(0x111, players), 0);
    expect(DOCUMENTED, "ALL ARE INTERRUPTED", took_interrupt(), true);
    expect(DOCUMENTED, "NOT BUSY AND NO ERROR", REG_SIOCNT & (SIO_BUSY | SIO_ERROR), 0);

    start_round();
    beat();
    expect(DOCUMENTED, "OLD WORDS ARE RESENT", wrong_slots(0x111, players) | !took_interrupt(), 0);
}

static void check_times(void) {
    static const char *const NAMES[] = {"CYCLES/16 AT 9600", "CYCLES/16 AT 38400",
                                        "CYCLES/16 AT 57600", "CYCLES/16 AT 115200"};
    static const uint32_t CYCLES[4][3] = {
        {63427, 94884, 125829}, {16241, 24104, 31457}, {10998, 16241, 20972}, {5755, 8376, 10486}};
    for (uint16_t baud = 0; baud < 4; baud++) {
        load(MULTI | baud, baud);
        after_beat();
        if (leads) {
            expect_near(
                OUR_CHOICE, NAMES[baud], (uint16_t)(time_transfer(MULTI | baud) / TIME_UNIT),
                (uint16_t)(CYCLES[baud][players - 2] / TIME_UNIT), POLLING_CYCLES / TIME_UNIT);
        }
    }
}

static void check_child_start(void) {
    load(FASTEST, 0x222);
    beat();
    if (!leads) {
        REG_SIOCNT |= SIO_BUSY;
    }
    beat();
    expect(DOCUMENTED, "A CHILD CANNOT START", took_interrupt(), false);
    expect(OUR_CHOICE, "ITS START BIT STAYS", REG_SIOCNT & SIO_BUSY, leads ? 0 : SIO_BUSY);
    start_round();
    beat();
    expect(OUR_CHOICE, "UNTIL A ROUND ENDS", REG_SIOCNT & SIO_BUSY, 0);
}

// The last child leaves the mode at moments from before a round until after it.
static void check_leaving(void) {
    uint16_t finished = 0;
    for (uint32_t step = 0; step < LEAVING_STEPS; step++) {
        load(FASTEST, 0x333);
        after_beat();
        if (leads) {
            spend_cycles(2 * LEAVING_STEP_CYCLES);
            time_transfer(FASTEST);
            finished += took_interrupt();
        } else if (place == players - 1) {
            spend_cycles(step * LEAVING_STEP_CYCLES);
            REG_RCNT = RCNT_GPIO;
        }
    }
    if (leads) {
        expect(DOCUMENTED, "LEAVERS HANG NO ROUND", finished, LEAVING_STEPS);
    }
    load(FASTEST, 0x444);
    start_round();
    beat();
    expect(DOCUMENTED, "A LEAVER CAN RETURN", wrong_slots(0x444, players), 0);
}

static void check_gap(void) {
    load(FASTEST, 0x555);
    if (place == 1) {
        REG_RCNT = RCNT_GPIO;
    }
    start_round();
    beat();
    if (place != 1) {
        expect(OUR_CHOICE, "A GAP ENDS THE ROUND", wrong_slots(0x555, 1), 0);
        expect(OUR_CHOICE, "ERROR BEHIND THE GAP", REG_SIOCNT & SIO_ERROR, leads ? 0 : SIO_ERROR);
    }
}

static void check_wrong_rate(void) {
    const bool is_odd_one = place == players - 1;
    load(is_odd_one ? SLOWEST : FASTEST, 0x777);
    start_round();
    beat();
    if (is_odd_one) {
        expect(OUR_CHOICE, "WRONG BAUD RATE: ERROR", REG_SIOCNT & SIO_ERROR, SIO_ERROR);
    } else {
        expect(OUR_CHOICE, "WRONG RATE: NOT HEARD", wrong_slots(0x777, players - 1), 0);
    }
}

static void check_normal_mode(void) {
    set_up(SIO_NORMAL_32 | SIO_IRQ | (leads ? SIO_INTERNAL_CLOCK : 0));
    REG_SIODATA32 = word_of(place, 0x666);
    beat();
    if (!leads) {
        REG_SIOCNT |= SIO_BUSY;
    }
    start_round();
    beat();
    expect(DOCUMENTED, "NORMAL MODE IS ONE-WAY", REG_SIOMULTI(0),
           leads ? 0 : word_of(place - 1, 0x666));
    expect(DOCUMENTED, "ITS CLOCK REACHES ALL", took_interrupt(), true);
}

// The parent pulls SD low, and the second console SO.
static void check_pins(void) {
    const uint16_t outputs = leads ? PIN_SD : place == 1 ? PIN_SO : 0;
    beat();
    REG_RCNT = (uint16_t)(RCNT_GPIO | outputs << RCNT_OUTPUT_SHIFT);
    beat();
    expect(DOCUMENTED, "SD AND SC ARE BUSES", REG_RCNT & (PIN_SC | PIN_SD), PIN_SC);
    expect(DOCUMENTED, "SO FEEDS THE NEXT SI", REG_RCNT & PIN_SI, place % 2 == 0 ? 0 : PIN_SI);
}

void run_linked(void) {
    check_roles();
    check_round();
    check_times();
    check_child_start();
    check_leaving();
    check_gap();
    check_wrong_rate();
    check_normal_mode();
    check_pins();
    check_patience();
}
