/* What a transfer does to the pins of each console's port, bit by bit. */
#ifndef LSK_REPORT_TRACE_WAVEFORM_H
#define LSK_REPORT_TRACE_WAVEFORM_H

#include "report/trace/event.h"

/* In the order of RCNT's bits. */
enum lsk_wire {
    LSK_WIRE_SC,
    LSK_WIRE_SD,
    LSK_WIRE_SI,
    LSK_WIRE_SO,
    LSK_WIRE_COUNT,
};

/* Each wire's levels come in time order; one may repeat the last. */
struct lsk_pen {
    void (*draw)(void *context, lsk_time time, uint32_t player, enum lsk_wire wire, bool high);
    void *context;
};

/* Leaves each wire at its last bit: the levels between transfers are events of their own. */
void lsk_waveform_draw(const struct lsk_exchange *exchange, const struct lsk_pen *pen);

#endif
