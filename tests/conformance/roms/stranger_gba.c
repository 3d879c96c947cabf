// Greets a Wireless Adapter or, with A held, waits for a JOY Bus master.
#include "serial.h"

int main(void) {
    if (REG_KEYINPUT & 1) {
        REG_RCNT = RCNT_SERIAL;
        REG_SIOCNT = SIO_NORMAL_32 | SIO_INTERNAL_CLOCK;
        REG_SIODATA32 = 0x7FFF494E;
        REG_SIOCNT |= SIO_BUSY;
    } else {
        REG_RCNT = RCNT_JOY_BUS;
    }
    for (;;) {
        halt();
    }
}
