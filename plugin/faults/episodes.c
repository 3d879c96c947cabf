/* Faults that set in at a moment: unplug, hog, reset and power-off. */
#include "faults/faults.h"

#include "base/random.h"

static lsk_time first_time(GQueue *queue) {
    const struct lsk_fault *first = g_queue_peek_head(queue);
    return first != NULL ? first->time : LSK_NEVER;
}

/* From the back, since episodes mostly arrive in order. */
static void enqueue(GQueue *queue, const struct lsk_fault *fault) {
    GList *before = queue->tail;
    while (before != NULL && ((const struct lsk_fault *)before->data)->time > fault->time) {
        before = before->prev;
    }
    g_queue_insert_after(queue, before, g_memdup2(fault, sizeof *fault));
}

static bool fire_first(struct lsk_faults *faults, GQueue *queue, lsk_time now,
                       struct lsk_fault *fault) {
    if (first_time(queue) > now) {
        return false;
    }
    g_autofree struct lsk_fault *first = g_queue_pop_head(queue);
    *fault = *first;
    lsk_faults_fire(faults, fault);
    return true;
}

void lsk_faults_schedule_episode(struct lsk_faults *faults, const struct lsk_armed_rule *armed,
                                 uint8_t victims, lsk_time time) {
    struct lsk_fault fault = {
        .kind = armed->rule.kind,
        .rule = armed->index,
        .victims = victims,
        .time = time,
        .amount = (int64_t)armed->rule.length,
    };
    if (fault.kind == LSK_FAULT_UNPLUG) {
        enqueue(&faults->unplugs, &fault);
        return;
    }
    for (uint32_t player = 0; player < faults->players; player++) {
        if (lsk_has_player(victims, player)) {
            fault.victims = lsk_player_bit(player);
            enqueue(&faults->upsets[player], &fault);
            faults->next_upset[player] = first_time(&faults->upsets[player]);
        }
    }
}

static void plan_frame(struct lsk_faults *faults, const struct lsk_armed_rule *armed) {
    const struct lsk_rule *rule = &armed->rule;
    const uint8_t victims = lsk_faults_console_victims(faults, rule);
    for (uint32_t player = 0; player < faults->players; player++) {
        const uint64_t draw = lsk_random(faults->seed, armed->stream, armed->next_frame, player);
        const lsk_time time =
            armed->next_frame * LSK_CLOCKS_PER_FRAME + draw % LSK_CLOCKS_PER_FRAME;
        if (lsk_has_player(victims, player) && lsk_random_below(draw, LSK_CERTAIN) < rule->rate &&
            time >= rule->from && time < rule->until) {
            lsk_faults_schedule_episode(faults, armed, lsk_player_bit(player), time);
        }
    }
}

void lsk_faults_plan(struct lsk_faults *faults, lsk_time time) {
    for (guint index = 0; index < faults->recurring->len; index++) {
        struct lsk_armed_rule *armed = g_ptr_array_index(faults->recurring, index);
        const lsk_time end = lsk_earlier(time, armed->rule.until);
        for (; armed->next_frame * LSK_CLOCKS_PER_FRAME < end; armed->next_frame++) {
            plan_frame(faults, armed);
        }
    }
}

uint8_t lsk_faults_unplugged(struct lsk_faults *faults, lsk_time now, lsk_time *until) {
    struct lsk_fault fault;
    while (fire_first(faults, &faults->unplugs, now, &fault)) {
        for (uint32_t player = 0; player < faults->players; player++) {
            if (lsk_has_player(fault.victims, player)) {
                faults->unplugged_until[player] =
                    lsk_later(faults->unplugged_until[player], fault.time + (lsk_time)fault.amount);
            }
        }
    }
    uint8_t unplugged = 0;
    *until = first_time(&faults->unplugs);
    for (uint32_t player = 0; player < faults->players; player++) {
        if (faults->unplugged_until[player] > now) {
            unplugged |= lsk_player_bit(player);
            *until = lsk_earlier(*until, faults->unplugged_until[player]);
        }
    }
    return unplugged;
}

bool lsk_faults_take_upset(struct lsk_faults *faults, uint32_t player, lsk_time now,
                           struct lsk_fault *upset) {
    if (!fire_first(faults, &faults->upsets[player], now, upset)) {
        return false;
    }
    faults->next_upset[player] = first_time(&faults->upsets[player]);
    return true;
}
