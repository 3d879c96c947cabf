/* A finished transfer as a reader wants it: who said what, and who heard something else. */
#ifndef LSK_REPORT_TRACE_EXCHANGE_H
#define LSK_REPORT_TRACE_EXCHANGE_H

#include "cable/cable.h"
#include "report/trace/event.h"
#include "report/trace/labels.h"

/* Call it as the transfer finishes. `labels` may be NULL. */
struct lsk_exchange *lsk_exchange_new(const struct lsk_cable *cable,
                                      const struct lsk_transfer *transfer,
                                      struct lsk_labels *labels);

/* Why a console had no part in it: "cut off" or "not listening". NULL if it had. */
const char *lsk_exchange_absence(const struct lsk_exchange *exchange, uint32_t player);

#endif
