/* A cable pulled by hand, whose time out is not known until it is put back. */
#ifndef LSK_FAULTS_REPLUG_H
#define LSK_FAULTS_REPLUG_H

#include "faults/faults.h"

/* Ends an `unplug` rule with no `for` that has fired, and leaves the rule and the ledger as if it
 * had had that length from the start. The ledger must be kept. */
void lsk_faults_replug(struct lsk_faults *faults, uint32_t rule, lsk_time now);

#endif
