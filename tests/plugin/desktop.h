/* A private X display with a window manager, and one program on it. Every wait is for a condition,
 * and fails the test if that does not come. */
#ifndef TESTS_PLUGIN_DESKTOP_H
#define TESTS_PLUGIN_DESKTOP_H

#include "support.h"

#include <stdbool.h>

/* cmocka fixtures: for the group, and after each test. */
int desktop_open(void **state);
int desktop_close(void **state);
int desktop_clear(void **state);

/* Starts a command as `shell` would, with its output in the file `log`. */
void launch(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Its exit status. */
int await_exit(void);

/* Until a shell command succeeds. */
void await(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Until `count` lines of the log match an extended regular expression. */
void await_log(int count, const char *pattern);
/* The id of a window whose title matches. */
long await_window(const char *pattern);

/* Gives a window the focus, and keys as xdotool names them. */
void press(long window, const char *keys);
/* A shell command that must succeed. */
void must(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* As build/screenshots/NAME.png, to be looked at. */
void photograph(const char *name);

#endif
