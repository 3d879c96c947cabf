/* A function with a stack of its own, which can pause in the middle of anything.
 *
 * Each console runs on one, so that it can wait for its peers inside a register access. A fiber is
 * resumed by one thread at a time, and survives fork(). */
#ifndef LSK_BASE_FIBER_H
#define LSK_BASE_FIBER_H

struct lsk_fiber;

/* `entry` starts at the first resume, and never returns. */
struct lsk_fiber *lsk_fiber_new(void (*entry)(void *context), void *context);
/* Abandons whatever is on its stack. */
void lsk_fiber_free(struct lsk_fiber *fiber);

/* Runs the fiber until it, or one that it has passed to, yields. */
void lsk_fiber_resume(struct lsk_fiber *fiber);
void lsk_fiber_yield(struct lsk_fiber *fiber);
/* Pauses the running fiber, and resumes another in its place. */
void lsk_fiber_pass(struct lsk_fiber *fiber, struct lsk_fiber *next);

#endif
