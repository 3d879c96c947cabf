// One GBA with nothing in its port.
#include "port.h"

enum {
    PATIENCE_BEATS = 11 * BEATS_PER_SECOND,
};

void check_patience(void) {
    set_up(SIO_NORMAL_32 | SIO_IRQ);
    beat();
    REG_SIOCNT |= SIO_BUSY;
    for (unsigned count = 0; count < PATIENCE_BEATS; count++) {
        beat();
    }
    expect(DOCUMENTED, "SLAVE WAITS FOR 11 S", (REG_SIOCNT & SIO_BUSY) | took_interrupt(),
           SIO_BUSY);
}

static void check_multi_player(void) {
    set_up(SIO_MULTIPLAYER | SIO_BAUD_115200 | SIO_IRQ);
    expect(HARDWARE_TESTED, "MULTI: A READY CHILD", REG_SIOCNT & (SIO_CHILD | SIO_ALL_READY),
           SIO_CHILD | SIO_ALL_READY);
    expect(HARDWARE_TESTED, "MULTI: ALL PINS HIGH", REG_RCNT, PIN_SC | PIN_SD | PIN_SI | PIN_SO);
    REG_SIOCNT |= SIO_BUSY;
    beat();
    expect(HARDWARE_TESTED, "MULTI: START STAYS", (REG_SIOCNT & SIO_BUSY) | took_interrupt(),
           SIO_BUSY);
}

static void check_normal(void) {
    const uint16_t master = SIO_INTERNAL_CLOCK | SIO_IRQ;
    set_up(SIO_NORMAL_8 | master);
    expect(HARDWARE_TESTED, "NORMAL: SI IS HIGH", REG_SIOCNT & SIO_SI_HIGH, SIO_SI_HIGH);
    REG_SIODATA8 = 0x5A00;
    expect_near(HARDWARE_TESTED, "8 BITS: CYCLES", (uint16_t)time_transfer(SIO_NORMAL_8 | master),
                512, POLLING_CYCLES);
    expect(HARDWARE_TESTED, "8 BITS: ONES COME IN", REG_SIODATA8, 0x5AFF);
    expect(HARDWARE_TESTED, "8 BITS: INTERRUPT", took_interrupt(), true);

    set_up(SIO_NORMAL_32 | master);
    REG_SIODATA32 = 0;
    time_transfer(SIO_NORMAL_32 | master);
    expect(HARDWARE_TESTED, "32 BITS: ONES COME IN", REG_SIOMULTI(0) & REG_SIOMULTI(1), 0xFFFF);
}

void run_unplugged(void) {
    check_multi_player();
    check_normal();
    set_up(SIO_UART | UART_8_BITS | UART_RECEIVE);
    beat();
    expect(DOCUMENTED, "UART: NOTHING COMES", REG_SIOCNT & UART_RECEIVE_EMPTY, UART_RECEIVE_EMPTY);
    REG_RCNT = RCNT_GPIO;
    beat();
    expect(DOCUMENTED, "PINS ARE PULLED UP", REG_RCNT, RCNT_GPIO | 0xF);
    check_patience();
}
