#include "checks/evidence.h"

#include <inttypes.h>

enum {
    /* Comparing for less than one part in this many of the linked time earns a notice. */
    LEAST_SHARE = 4,
};

struct lsk_evidence {
    const struct lsk_check_context *context;
    uint8_t *mask; /* the compared bits, less those of the tick itself */
    uint8_t *power_on_state;
    uint8_t *first_state;
    bool is_more_than_tick;
    bool was_written;
    bool has_changed;
    lsk_time latest;
    lsk_time covered; /* by ticks less than a timeout apart */
};

static void powered(void *context, struct lsk_console *console, bool on) {
    const struct lsk_evidence *evidence = context;
    const struct lsk_scenario *scenario = evidence->context->scenario;
    uint8_t *bytes = evidence->power_on_state;
    for (guint index = 0; on && index < scenario->checks.syncs->len; index++) {
        const struct lsk_place *place =
            &g_array_index(scenario->checks.syncs, struct lsk_variable, index).places[0];
        lsk_place_read(place, console, scenario->platform, bytes);
        bytes += place->size;
    }
}

struct lsk_evidence *lsk_evidence_new(const struct lsk_check_context *context) {
    struct lsk_evidence *evidence = g_new0(struct lsk_evidence, 1);
    evidence->context = context;
    evidence->mask = g_memdup2(context->scenario->checks.mask, context->state_size);
    evidence->power_on_state = g_malloc0(context->state_size);
    lsk_console_observe(context->rig->consoles[0],
                        &(struct lsk_console_observer){.context = evidence, .powered = powered});
    return evidence;
}

void lsk_evidence_free(struct lsk_evidence *evidence) {
    g_free(evidence->mask);
    g_free(evidence->power_on_state);
    g_free(evidence->first_state);
    g_free(evidence);
}

static bool locate(const struct lsk_check_context *context, const struct lsk_variable *sync,
                   uint32_t player, struct lsk_address *address) {
    return lsk_place_locate(&sync->places[player], context->rig->consoles[player],
                            context->scenario->platform, address);
}

/* The bits of a sync's byte that belong to the counter on every console. */
static uint8_t tick_bits(const struct lsk_check_context *context, const struct lsk_variable *sync,
                         uint32_t byte) {
    uint8_t bits = UINT8_MAX;
    for (uint32_t player = 0; player < context->rig->players; player++) {
        const struct lsk_place *tick = &context->scenario->checks.tick.places[player];
        struct lsk_address address;
        if (tick->is_function || !locate(context, sync, player, &address)) {
            return 0;
        }
        const uint32_t at = address.offset + byte - tick->address.offset;
        if (at >= tick->size ||
            (address.bank != tick->address.bank && address.bank != LSK_BANK_MAPPED &&
             tick->address.bank != LSK_BANK_MAPPED)) {
            return 0;
        }
        bits &= lsk_field_mask(
            &(struct lsk_field){.bit_offset = tick->bit_offset, .bit_count = tick->bit_count}, at);
    }
    return bits;
}

/* Start-up code clears all variables, so zeros do not show that the game uses them. */
static void study_first_state(struct lsk_evidence *evidence) {
    const GArray *syncs = evidence->context->scenario->checks.syncs;
    uint32_t at = 0;
    for (guint index = 0; index < syncs->len; index++) {
        const struct lsk_variable *sync = &g_array_index(syncs, struct lsk_variable, index);
        for (uint32_t byte = 0; byte < sync->places[0].size; byte++, at++) {
            const uint8_t value = evidence->first_state[at];
            const uint8_t mask = evidence->mask[at] & ~tick_bits(evidence->context, sync, byte);
            evidence->mask[at] = mask;
            evidence->is_more_than_tick |= mask != 0;
            evidence->was_written |=
                (value & mask) != 0 && ((value ^ evidence->power_on_state[at]) & mask) != 0;
        }
    }
}

static void written(void *context, struct lsk_console *console G_GNUC_UNUSED,
                    uint32_t address G_GNUC_UNUSED, uint32_t size G_GNUC_UNUSED) {
    ((struct lsk_evidence *)context)->was_written = true;
}

/* Watches slow a console down, so only state that looks unused gets them, on one console. */
static void watch_state(struct lsk_evidence *evidence) {
    const struct lsk_check_context *context = evidence->context;
    const GArray *syncs = context->scenario->checks.syncs;
    const uint8_t *mask = evidence->mask;
    for (guint index = 0; index < syncs->len; index++) {
        const struct lsk_variable *sync = &g_array_index(syncs, struct lsk_variable, index);
        const uint32_t size = sync->places[0].size;
        struct lsk_address base;
        const bool is_there = locate(context, sync, 0, &base);
        for (uint32_t start = 0, end = 0; is_there && start < size; start = ++end) {
            while (end < size && mask[end] != 0) {
                end++;
            }
            if (end > start) {
                lsk_console_watch(context->rig->consoles[0],
                                  &(struct lsk_watch){.address = {base.offset + start, base.bank},
                                                      .size = end - start,
                                                      .context = evidence,
                                                      .written = written});
            }
        }
        mask += size;
    }
}

void lsk_evidence_add(struct lsk_evidence *evidence, const struct lsk_tick *tick) {
    const struct lsk_check_context *context = evidence->context;
    if (evidence->first_state == NULL) {
        evidence->first_state = g_memdup2(tick->state, context->state_size);
        study_first_state(evidence);
    } else if (tick->time < evidence->latest + context->scenario->checks.timeout) {
        evidence->covered += tick->time - lsk_earlier(evidence->latest, tick->time);
    }
    evidence->latest = tick->time;
    evidence->has_changed =
        evidence->has_changed ||
        !lsk_masked_equal(evidence->first_state, tick->state, evidence->mask, context->state_size);
    if (context->findings->ticks_compared == 2 && !evidence->was_written &&
        !evidence->has_changed) {
        watch_state(evidence);
    }
}

/* A case of a search, or the file of a failure, may end before the game gets to the state. */
static bool is_excerpt(const struct lsk_check_context *context) {
    return context->rig->link->barrier < context->scenario->checks.asked_length ||
           lsk_verdict_is_failure(context->scenario->expect);
}

static void notice_little_compared(const struct lsk_evidence *evidence) {
    struct lsk_findings *findings = evidence->context->findings;
    const struct lsk_link *link = evidence->context->rig->link;
    const lsk_time linked = link->barrier - lsk_earlier(link->first_exchange, link->barrier);
    if (linked >= evidence->covered + LSK_CLOCKS_PER_SECOND &&
        linked > evidence->covered * LEAST_SHARE) {
        lsk_findings_notice(findings,
                            "little was compared: %" PRIu64 " tick%s, covering %.1f s of a run of "
                            "%.1f s, the last at %.1f s. Check the faults and any --sync-while",
                            findings->ticks_compared, findings->ticks_compared == 1 ? "" : "s",
                            lsk_seconds(evidence->covered), lsk_seconds(link->barrier),
                            lsk_seconds(evidence->latest));
    }
}

void lsk_evidence_weigh(const struct lsk_evidence *evidence) {
    struct lsk_findings *findings = evidence->context->findings;
    const bool is_unused = !evidence->has_changed && !evidence->was_written;
    if (!evidence->is_more_than_tick) {
        findings->empty_sync = "--sync holds only the tick, which equals itself. Name the game's "
                               "shared state";
    } else if (is_unused && !is_excerpt(evidence->context)) {
        findings->empty_sync = "--sync holds only state that the game never wrote. Name state "
                               "that it uses, or give it input or more time";
    } else {
        findings->checks_held++;
        findings->excused_unused_state = is_unused;
        if (!evidence->has_changed && findings->ticks_compared > 1) {
            lsk_findings_notice(findings,
                                "the compared state never changed: check --sync, and the input");
        }
    }
    notice_little_compared(evidence);
}
