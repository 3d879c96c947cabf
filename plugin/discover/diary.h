/* Every change to one console's work RAM since the first transfer, cell by cell. With it the RAM
 * can be read as it stood at any moment, so one run serves to try every counter as the tick. */
#ifndef LSK_DISCOVER_DIARY_H
#define LSK_DISCOVER_DIARY_H

#include "discover/layout.h"

struct lsk_diary;

/* A time above a byte. */
typedef uint64_t lsk_change;

static inline lsk_time lsk_change_time(lsk_change change) {
    return change >> 8;
}

static inline uint8_t lsk_change_value(lsk_change change) {
    return (uint8_t)change;
}

/* One cell's changes, and a reader's place in them. */
struct lsk_trail {
    const lsk_change *next;
    const lsk_change *end;
    uint8_t value; /* before `next` */
};

/* The value after every store up to `time`, which must not go back from call to call. */
static inline uint8_t lsk_trail_at(struct lsk_trail *trail, lsk_time time) {
    for (; trail->next != trail->end && lsk_change_time(*trail->next) <= time; trail->next++) {
        trail->value = lsk_change_value(*trail->next);
    }
    return trail->value;
}

/* Before the console first runs. It borrows the layout. */
struct lsk_diary *lsk_diary_new(const struct lsk_layout *layout, struct lsk_console *console,
                                const struct lsk_link *link);
void lsk_diary_free(struct lsk_diary *diary);

/* Forgets the cell, and follows it no further. */
void lsk_diary_make_scratch(struct lsk_diary *diary, uint32_t cell);

/* How many changes it holds. */
uint64_t lsk_diary_size(const struct lsk_diary *diary);

struct lsk_trail lsk_diary_trail(const struct lsk_diary *diary, uint32_t cell);
/* The size of the last store that changed it or wrote it anew; zero if the game never wrote it. */
uint32_t lsk_diary_store_size(const struct lsk_diary *diary, uint32_t cell);
/* Whether the first stores to the two, even ones that changed nothing, came at one go. */
bool lsk_diary_sets_up_together(const struct lsk_diary *diary, uint32_t cell, uint32_t other);
/* Stack that calls use over and over, or a cell that changes too often to follow. Its trail is
 * empty. What a function that does not return keeps on the stack is not scratch. */
bool lsk_diary_is_scratch(const struct lsk_diary *diary, uint32_t cell);
/* It only ever takes what was just read from the serial port. */
bool lsk_diary_is_link_buffer(const struct lsk_diary *diary, uint32_t cell);

#endif
