#include "discover/streams.h"

enum {
    BLOCK_CELLS = 32,
    /* A busy block has a change in each frame for this many of its cells. */
    BUSY_CELLS = BLOCK_CELLS / 4,
    /* By this long before a stall ends, a game has used up the input that it had in hand. */
    TAIL_FRAMES = 4,
    FEWEST_STALLS = 3,
};

static uint64_t changes_in_tails(struct lsk_trail trail, const GArray *stalls) {
    uint64_t changes = 0;
    for (guint index = 0; index < stalls->len; index++) {
        const lsk_time end = g_array_index(stalls, struct lsk_period, index).end;
        lsk_trail_at(&trail, end - (lsk_time)TAIL_FRAMES * LSK_CLOCKS_PER_FRAME);
        const lsk_change *first = trail.next;
        lsk_trail_at(&trail, end);
        changes += (uint64_t)(trail.next - first);
    }
    return changes;
}

GArray *lsk_find_streams(const struct lsk_recording *stalled) {
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const guint stalls = stalled->stalls->len;
    for (uint32_t first = 0; stalls >= FEWEST_STALLS && first < stalled->layout->cells;
         first += BLOCK_CELLS) {
        const guint before = cells->len;
        uint64_t sum = 0;
        for (uint32_t cell = first; cell < MIN(first + BLOCK_CELLS, stalled->layout->cells);
             cell++) {
            const uint64_t changes =
                changes_in_tails(lsk_diary_trail(stalled->diaries[0], cell), stalled->stalls);
            sum += changes;
            if (changes > 0) {
                g_array_append_val(cells, cell);
            }
        }
        if (sum < (uint64_t)stalls * TAIL_FRAMES * BUSY_CELLS) {
            g_array_set_size(cells, before);
        }
    }
    return cells;
}
