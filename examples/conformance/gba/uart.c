// Two GBAs in UART mode, on a Game Boy cable or on one that crosses SC and SD too.
#include "port.h"

enum {
    OPEN = SIO_UART | UART_SEND | UART_RECEIVE | SIO_IRQ,
    PLAIN = OPEN | UART_8_BITS | SIO_BAUD_115200,
    NOTHING = 0xFFFF,
    FRAME_CYCLES = 10 * 16777216 / 115200,
};

const char SUITE_TITLE[] = "LINK SUITE: UART";

static uint16_t take(void) {
    return REG_SIOCNT & UART_RECEIVE_EMPTY ? NOTHING : REG_SIODATA8 & 0xFF;
}

void listen(void) {
    enter_mode(PLAIN);
}

bool was_called(void) {
    if (take() != (uint8_t)CALL) {
        return false;
    }
    REG_SIODATA8 = (uint8_t)ANSWER;
    return true;
}

bool call(void) {
    REG_SIODATA8 = (uint8_t)CALL;
    spend_cycles(3 * FRAME_CYCLES);
    return take() == (uint8_t)ANSWER;
}

// Both send `count` bytes at once, counting up from `first`.
static void send(uint16_t control, uint8_t first, unsigned count) {
    set_up(control);
    after_beat();
    for (; count > 0; count--) {
        REG_SIODATA8 = first++;
        // Not for the last byte: reading SIOCNT would clear an error.
        while (count > 1 && (REG_SIOCNT & UART_SEND_FULL) && in_time()) {
        }
    }
    beat();
}

// The low digit of each byte that waits, the first one highest.
static uint16_t take_all(void) {
    uint16_t digits = 0;
    for (uint16_t byte = take(); byte != NOTHING && in_time(); byte = take()) {
        digits = (uint16_t)(digits << 4 | (byte & 0xF));
    }
    return digits;
}

static void check_formats(void) {
    static const char *const NAMES[] = {"BOTH WAYS AT 9600", "BOTH WAYS AT 38400",
                                        "BOTH WAYS AT 57600", "BOTH WAYS AT 115200"};
    for (uint16_t baud = 0; baud < 4; baud++) {
        send(OPEN | UART_8_BITS | baud, leads ? 0xC5 : 0x3A, 1);
        expect(DOCUMENTED, NAMES[baud], take(), leads ? 0x3A : 0xC5);
    }
    expect(OUR_CHOICE, "A BYTE INTERRUPTS", took_interrupt(), true);
    expect(DOCUMENTED, "READING TAKES IT", take(), NOTHING);
    send(OPEN | SIO_BAUD_115200, 0xC5, 1);
    expect(DOCUMENTED, "SEVEN BITS", take(), 0x45);
}

static void check_errors(void) {
    send(PLAIN | UART_PARITY | UART_ODD, 0x17, 1);
    expect(DOCUMENTED, "LIKE PARITY: NO ERROR", REG_SIOCNT & SIO_ERROR, 0);
    send(PLAIN | UART_PARITY | (leads ? UART_ODD : 0), 0x17, 1);
    expect(DOCUMENTED, "UNLIKE PARITY: ERROR", REG_SIOCNT & SIO_ERROR, SIO_ERROR);
    expect(DOCUMENTED, "READING CLEARS IT", REG_SIOCNT & SIO_ERROR, 0);
    send(OPEN | UART_8_BITS | (leads ? SIO_BAUD_9600 : SIO_BAUD_115200), 0x00, leads);
    expect(DOCUMENTED, "WRONG BAUD RATE: ERROR", REG_SIOCNT & SIO_ERROR, leads ? 0 : SIO_ERROR);
}

static void check_fifo(void) {
    send(PLAIN | UART_FIFO, 1, 4);
    expect(DOCUMENTED, "THE FIFO HOLDS FOUR", take_all(), 0x1234);
    send(PLAIN | UART_FIFO, 1, leads ? 6 : 0);
    if (!leads) {
        expect(DOCUMENTED, "MORE IS AN OVERRUN", REG_SIOCNT & SIO_ERROR, SIO_ERROR);
        expect(OUR_CHOICE, "THE OLDEST ARE KEPT", take_all(), 0x1234);
    }
    send(PLAIN | UART_FIFO, 1, 2);
    REG_SIOCNT = PLAIN;
    expect(DOCUMENTED, "FIFO OFF EMPTIES IT", take(), NOTHING);
}

// On a Game Boy cable nothing pulls SC low, so a sender that waits for it waits for good.
static void check_flow_control(void) {
    set_up(PLAIN);
    beat();
    const bool crossed = !(REG_RCNT & PIN_SC);
    expect(DOCUMENTED, "SD LOW: CAN RECEIVE", REG_RCNT & PIN_SD, 0);
    send(PLAIN | UART_CTS, 1, crossed ? 2 : 1);
    if (!crossed) {
        expect(DOCUMENTED, "NO CTS: NOTHING SENT", take(), NOTHING);
        return;
    }
    expect(DOCUMENTED, "CTS: NO OVERRUN", REG_SIOCNT & SIO_ERROR, 0);
    expect(DOCUMENTED, "CTS: ONE BYTE CAME", take(), 1);
    beat();
    expect(DOCUMENTED, "CTS: THEN THE NEXT", take(), 2);
}

void run_linked(void) {
    check_formats();
    check_errors();
    check_fifo();
    check_flow_control();
}
