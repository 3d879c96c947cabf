#include "discover/probes.h"

enum {
    /* Room for a branch or two on which player a console is. */
    LOCK_CLOCKS = 32,
};

static void start_trails(const struct lsk_recording *recording, uint32_t cell,
                         struct lsk_trail *trails) {
    for (uint32_t player = 0; player < recording->players; player++) {
        trails[player] = lsk_diary_trail(recording->diaries[player], cell);
    }
}

static inline bool differs_at(const struct lsk_meetings *meetings, uint32_t index,
                              struct lsk_trail *trails) {
    const lsk_time *times = lsk_meeting_at(meetings, index)->times;
    const uint8_t first = lsk_trail_at(&trails[0], times[0]);
    bool differs = false;
    for (uint32_t player = 1; player < meetings->recording->players; player++) {
        differs = differs || lsk_trail_at(&trails[player], times[player]) != first;
    }
    return differs;
}

uint32_t lsk_probe_parting(const struct lsk_meetings *meetings, uint32_t cell, uint32_t streak) {
    struct lsk_trail trails[LSK_MAX_PLAYERS] = {0};
    start_trails(meetings->recording, cell, trails);
    uint32_t in_a_row = 0;
    for (uint32_t index = 0; index < meetings->list->len; index++) {
        in_a_row = differs_at(meetings, index, trails) ? in_a_row + 1 : 0;
        if (in_a_row == streak) {
            return index + 1 - streak;
        }
    }
    return LSK_NO_MEETING;
}

uint32_t lsk_probe_disagreements(const struct lsk_meetings *meetings, uint32_t cell) {
    struct lsk_trail trails[LSK_MAX_PLAYERS] = {0};
    start_trails(meetings->recording, cell, trails);
    uint32_t count = 0;
    for (uint32_t index = 0; index < meetings->list->len; index++) {
        count += differs_at(meetings, index, trails);
    }
    return count;
}

bool lsk_probe_is_equal_until(const struct lsk_meetings *meetings, uint32_t cell, lsk_time time) {
    const uint32_t parting = lsk_probe_parting(meetings, cell, 1);
    return parting == LSK_NO_MEETING || lsk_meeting_at(meetings, parting)->times[0] > time;
}

bool lsk_probe_changes_near(const struct lsk_meetings *meetings, uint32_t cell, uint32_t meeting) {
    struct lsk_trail trail = lsk_diary_trail(meetings->recording->diaries[0], cell);
    const uint8_t before =
        lsk_trail_at(&trail, lsk_meeting_at(meetings, meeting - MIN(meeting, 2))->times[0]);
    const uint32_t after = MIN(meeting + 1, meetings->list->len - 1);
    return lsk_trail_at(&trail, lsk_meeting_at(meetings, after)->times[0]) != before;
}

void lsk_activity_add(struct lsk_activity *sum, struct lsk_activity more) {
    sum->changes += more.changes;
    sum->leading += more.leading;
    sum->locked += more.locked;
    sum->locked_after += more.locked_after;
    sum->offset += more.offset;
}

/* The time from the last store that the trail has passed. */
static lsk_time age_at(const struct lsk_trail *trail, lsk_time time) {
    return time - lsk_change_time(trail->next[-1]);
}

struct lsk_activity lsk_probe_activity(const struct lsk_meetings *meetings, uint32_t cell,
                                       uint32_t end) {
    struct lsk_trail first = lsk_diary_trail(meetings->recording->diaries[0], cell);
    struct lsk_trail second = lsk_diary_trail(meetings->recording->diaries[1], cell);
    struct lsk_activity activity = {0};
    for (uint32_t index = 0; index < MIN(end, meetings->list->len) && first.next != first.end;
         index++) {
        const lsk_time *times = lsk_meeting_at(meetings, index)->times;
        const uint8_t before[] = {first.value, second.value};
        const bool first_changed = lsk_trail_at(&first, times[0]) != before[0];
        const bool second_changed = lsk_trail_at(&second, times[1]) != before[1];
        if (first_changed && second_changed && index > 0) {
            const lsk_time *earlier = lsk_meeting_at(meetings, index - 1)->times;
            const lsk_time ages[] = {age_at(&first, times[0]), age_at(&second, times[1])};
            const lsk_time delays[] = {times[0] - earlier[0] - ages[0],
                                       times[1] - earlier[1] - ages[1]};
            const bool leads = ages[0] < delays[0];
            const lsk_time *offsets = leads ? ages : delays;
            const bool locked = lsk_time_apart(offsets[0], offsets[1]) <= LOCK_CLOCKS;
            lsk_activity_add(&activity, (struct lsk_activity){1, leads, leads && locked,
                                                              !leads && locked, offsets[0]});
        }
    }
    return activity;
}

struct lsk_period lsk_probe_variation(const struct lsk_meetings *meetings,
                                      const struct lsk_meetings *other, uint32_t cell) {
    struct lsk_trail here = lsk_diary_trail(meetings->recording->diaries[0], cell);
    struct lsk_trail there = lsk_diary_trail(other->recording->diaries[0], cell);
    struct lsk_period period = {0, 0};
    bool aligned = false;
    for (uint32_t index = 0; index < MIN(meetings->list->len, other->list->len); index++) {
        const struct lsk_meeting *mine = lsk_meeting_at(meetings, index);
        const struct lsk_meeting *theirs = lsk_meeting_at(other, index);
        /* Once aligned, they stay so though play makes the counter restart at other times. */
        aligned = aligned || mine->value == theirs->value;
        if (aligned &&
            lsk_trail_at(&here, mine->times[0]) != lsk_trail_at(&there, theirs->times[0])) {
            period = (struct lsk_period){period.start != 0 ? period.start : mine->times[0],
                                         mine->times[0]};
        }
    }
    return period;
}

GArray *lsk_probe_waits(const struct lsk_meetings *meetings, uint32_t player) {
    const GArray *stalls = meetings->recording->stalls;
    const lsk_time margin = lsk_later(meetings->interval, LSK_CLOCKS_PER_FRAME) * 3 / 2;
    GArray *waits = g_array_new(FALSE, FALSE, sizeof(struct lsk_period));
    for (uint32_t index = 1; index < meetings->list->len; index++) {
        const lsk_time before = lsk_meeting_at(meetings, index - 1)->times[player];
        const lsk_time after = lsk_meeting_at(meetings, index)->times[player];
        for (guint each = 0; after - before > 2 * margin && each < stalls->len; each++) {
            const struct lsk_period *stall = &g_array_index(stalls, struct lsk_period, each);
            const struct lsk_period wait = {lsk_later(stall->start, before + margin),
                                            lsk_earlier(stall->end, after - margin)};
            /* A longer pause is the game's own, and it may well change its state there. */
            if (wait.start < wait.end && after - before < stall->end - stall->start + 4 * margin) {
                g_array_append_val(waits, wait);
            }
        }
    }
    return waits;
}

bool lsk_probe_is_restless(struct lsk_trail trail, const GArray *waits) {
    for (guint index = 0; index < waits->len; index++) {
        const struct lsk_period *wait = &g_array_index(waits, struct lsk_period, index);
        lsk_trail_at(&trail, wait->start);
        if (trail.next != trail.end && lsk_change_time(*trail.next) < wait->end) {
            return true;
        }
    }
    return false;
}
