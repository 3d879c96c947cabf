#include "faults/replug.h"

static uint64_t digest_of(const struct lsk_fault *fault) {
    struct lsk_ledger alone = {0};
    lsk_ledger_record(&alone, fault);
    return alone.digest;
}

static void shorten(struct lsk_fault *fault, uint32_t rule, lsk_time now) {
    if (fault->rule == rule) {
        fault->amount = (int64_t)(now - fault->time);
    }
}

void lsk_faults_replug(struct lsk_faults *faults, uint32_t rule, lsk_time now) {
    struct lsk_armed_rule *armed = g_ptr_array_index(faults->rules, rule);
    armed->rule.length = now - armed->rule.from;

    struct lsk_ledger *ledger = &faults->ledger;
    for (uint32_t index = 0; index < ledger->recent_count; index++) {
        shorten(&ledger->recent[index], rule, now);
    }
    memset(faults->unplugged_until, 0, sizeof faults->unplugged_until);
    for (guint index = 0; index < ledger->all->len; index++) {
        struct lsk_fault *fault = &g_array_index(ledger->all, struct lsk_fault, index);
        if (fault->kind != LSK_FAULT_UNPLUG) {
            continue;
        }
        ledger->digest -= digest_of(fault);
        shorten(fault, rule, now);
        ledger->digest += digest_of(fault);
        lsk_faults_keep_unplugged(faults, fault);
    }
}
