// The bits of the serial registers that multi-player mode does not use.
#ifndef GBA_SERIAL_H
#define GBA_SERIAL_H

#include "hardware.h"

enum {
    SIO_NORMAL_8 = 0x0000,
    SIO_NORMAL_32 = 0x1000,
    SIO_UART = 0x3000,

    SIO_INTERNAL_CLOCK = 0x0001,
    SIO_FAST_CLOCK = 0x0002,
    SIO_SI_HIGH = 0x0004,
    SIO_SO_HIGH = 0x0008,

    UART_CTS = 0x0004,
    UART_ODD = 0x0008,
    UART_SEND_FULL = 0x0010,
    UART_RECEIVE_EMPTY = 0x0020,
    UART_8_BITS = 0x0080,
    UART_FIFO = 0x0100,
    UART_PARITY = 0x0200,
    UART_SEND = 0x0400,
    UART_RECEIVE = 0x0800,

    PIN_SC = 0x1,
    PIN_SD = 0x2,
    PIN_SI = 0x4,
    PIN_SO = 0x8,
    RCNT_OUTPUT_SHIFT = 4,
    RCNT_SI_IRQ = 0x0100,
    RCNT_JOY_BUS = 0xC000,

    DISPSTAT_HBLANK_IRQ = 0x0010,
};

#endif
