/* State that stood still may be a constant, or only idle: a position while no key is held. Idle
 * state moves when the game is given wrong or late words, so comparing it did test the link. */
#include "run/run.h"

enum {
    LONGEST_TRY = 20 * LSK_CLOCKS_PER_SECOND,
};

/* The one from power-on is for what the handshake settles, such as a shared seed. */
static const struct provocation {
    const char *rule;
    bool spares_handshake;
} PROVOCATIONS[] = {
    {"corrupt rate=25%", true},
    {"drop rate=10%", true},
    {"jitter by=8ms", true},
    {"corrupt rate=50%", false},
};

static bool moves_state(const struct lsk_run *run, const struct provocation *provocation) {
    const struct lsk_state_findings *idle = &run->findings.state;
    struct lsk_scenario scenario = *run->scenario;
    const struct lsk_rule_context context = lsk_scenario_rule_context(&scenario);
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(struct lsk_rule));
    if (!lsk_rules_parse(provocation->rule, &context, rules, NULL)) {
        return false;
    }
    g_array_index(rules, struct lsk_rule, 0).from = provocation->spares_handshake ? idle->since : 0;
    scenario.rules = rules;
    scenario.length =
        lsk_earlier(lsk_later(run->end, scenario.checks.asked_length), idle->since + LONGEST_TRY);

    g_autoptr(lsk_run) replay =
        lsk_run_new(&scenario, &(struct lsk_run_options){.seed = run->options.seed});
    const struct lsk_state_findings *state = &replay->findings.state;
    while (!state->varied && lsk_run_step(replay)) {
    }
    return state->varied ||
           (replay->findings.ticks_compared > 0 && state->first_digest != idle->first_digest);
}

bool lsk_run_has_constant_state(const struct lsk_run *run) {
    bool is_constant = run->findings.ticks_compared > 0 && !run->findings.state.varied;
    for (size_t index = 0; is_constant && index < G_N_ELEMENTS(PROVOCATIONS); index++) {
        is_constant = !moves_state(run, &PROVOCATIONS[index]);
    }
    return is_constant;
}
