/* Tells when a program looks at its keys, other than from an interrupt handler. A handler does so
 * even while the program is stuck. */
#ifndef LSK_MGBA_KEYPAD_H
#define LSK_MGBA_KEYPAD_H

struct mCore;

/* It stays where it is, and is removed before the core is freed. `read` runs in the middle of
 * emulation, where only a GBA's registers are up to date. */
struct lsk_keypad_watch {
    struct mCore *core;
    void *context;
    void (*read)(void *context);
};

void lsk_keypad_watch_add(struct lsk_keypad_watch *watch);
void lsk_keypad_watch_remove(const struct lsk_keypad_watch *watch);

#endif
