#include "discover/meetings.h"

enum {
    /* Stores this close together write one value. */
    ONE_WRITE_CLOCKS = 256,
    FURTHEST_APART = 4 * LSK_CLOCKS_PER_SECOND,
};

struct tick {
    lsk_time time;
    uint32_t value;
};

static lsk_time next_change(const struct lsk_trail *trails, uint32_t count) {
    lsk_time time = LSK_NEVER;
    for (uint32_t byte = 0; byte < count; byte++) {
        if (trails[byte].next != trails[byte].end) {
            time = lsk_earlier(time, lsk_change_time(*trails[byte].next));
        }
    }
    return time;
}

static GArray *read_ticks(const struct lsk_recording *recording, uint32_t player,
                          struct lsk_span counter) {
    struct lsk_trail trails[sizeof(uint32_t)];
    const uint32_t size = MIN(counter.size, G_N_ELEMENTS(trails));
    for (uint32_t byte = 0; byte < size; byte++) {
        trails[byte] = lsk_diary_trail(recording->diaries[player], counter.cell + byte);
    }
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(struct tick));
    for (struct tick tick = {0}; (tick.time = next_change(trails, size)) != LSK_NEVER;) {
        tick.value = 0;
        for (uint32_t byte = 0; byte < size; byte++) {
            tick.value |= (uint32_t)lsk_trail_at(&trails[byte], tick.time) << 8 * byte;
        }
        if (tick.time >= recording->linked_at &&
            next_change(trails, size) - tick.time > ONE_WRITE_CLOCKS) {
            g_array_append_val(ticks, tick);
        }
    }
    return ticks;
}

/* The tick of the same value that is nearest in time, from `*from` on. Moves `*from` past those
 * that are too old to meet this one or any later. */
static const struct tick *find_peer(const GArray *ticks, guint *from, const struct tick *wanted) {
    const struct tick *nearest = NULL;
    for (guint index = *from; index < ticks->len; index++) {
        const struct tick *tick = &g_array_index(ticks, struct tick, index);
        const lsk_time distance = lsk_time_apart(tick->time, wanted->time);
        if (distance >
            (nearest != NULL ? lsk_time_apart(nearest->time, wanted->time) : FURTHEST_APART)) {
            if (tick->time > wanted->time) {
                break;
            }
            *from = index + 1;
        } else if (tick->value == wanted->value) {
            nearest = tick;
        }
    }
    return nearest;
}

static void meet(struct lsk_meetings *meetings, GArray *const *ticks, uint32_t players) {
    guint from[LSK_MAX_PLAYERS] = {0};
    for (guint index = 0; index < ticks[0]->len; index++) {
        const struct tick *found[LSK_MAX_PLAYERS] = {&g_array_index(ticks[0], struct tick, index)};
        uint32_t count = 1;
        while (count < players &&
               (found[count] = find_peer(ticks[count], &from[count], found[0])) != NULL) {
            count++;
        }
        if (count < players) {
            continue;
        }
        struct lsk_meeting meeting = {.value = found[0]->value};
        for (uint32_t player = 0; player < players; player++) {
            meeting.times[player] = found[player]->time;
            from[player] =
                (guint)(found[player] - &g_array_index(ticks[player], struct tick, 0)) + 1;
            meetings->widest_gap = lsk_later(meetings->widest_gap,
                                             lsk_time_apart(found[0]->time, found[player]->time));
        }
        g_array_append_val(meetings->list, meeting);
    }
}

static gint compare_times(gconstpointer first, gconstpointer second) {
    const lsk_time left = *(const lsk_time *)first;
    const lsk_time right = *(const lsk_time *)second;
    return left < right ? -1 : left > right;
}

static void measure(struct lsk_meetings *meetings, struct lsk_span counter) {
    const uint32_t mask = lsk_low_bits(8 * MIN(counter.size, (uint32_t)sizeof mask));
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(lsk_time));
    for (guint index = 1; index < meetings->list->len; index++) {
        const struct lsk_meeting *before = lsk_meeting_at(meetings, index - 1);
        const struct lsk_meeting *meeting = lsk_meeting_at(meetings, index);
        const lsk_time interval = meeting->times[0] - before->times[0];
        g_array_append_val(intervals, interval);
        meetings->highest = MAX(meetings->highest, meeting->value);
        meetings->restarts += meeting->value < before->value && before->value < mask - mask / 16;
        meetings->final_pause =
            meetings->recording->end - lsk_earlier(meeting->times[0], meetings->recording->end);
    }
    g_array_sort(intervals, compare_times);
    meetings->interval =
        intervals->len > 0 ? g_array_index(intervals, lsk_time, intervals->len / 2) : 0;
}

void lsk_meetings_init(struct lsk_meetings *meetings, const struct lsk_recording *recording,
                       struct lsk_span counter) {
    *meetings = (struct lsk_meetings){
        .recording = recording,
        .list = g_array_new(FALSE, FALSE, sizeof(struct lsk_meeting)),
        .ticks = UINT32_MAX,
    };
    const uint32_t players = MAX(recording->players, 1);
    GArray *ticks[LSK_MAX_PLAYERS];
    for (uint32_t player = 0; player < players; player++) {
        ticks[player] = read_ticks(recording, player, counter);
        meetings->ticks = MIN(meetings->ticks, ticks[player]->len);
        for (guint index = 1; index < ticks[player]->len; index++) {
            const struct tick *tick = &g_array_index(ticks[player], struct tick, index);
            meetings->longest_pause =
                lsk_later(meetings->longest_pause, tick->time - tick[-1].time);
        }
    }
    meet(meetings, ticks, players);
    measure(meetings, counter);
    for (uint32_t player = 0; player < players; player++) {
        g_array_unref(ticks[player]);
    }
}

void lsk_meetings_clear(struct lsk_meetings *meetings) {
    g_array_unref(meetings->list);
}
