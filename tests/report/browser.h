/* Headless Chromium, driven through its DevTools pipe. One serves a whole test program. */
#ifndef TESTS_REPORT_BROWSER_H
#define TESTS_REPORT_BROWSER_H

#include "support.h"

/* For cmocka_run_group_tests. $CHROMIUM names another program than `chromium`. */
int browser_start(void **state);
int browser_stop(void **state);

/* Loads a page of the scratch folder, and waits until it has built itself. */
void browser_open(const char *name);
void browser_prefer(const char *color_scheme);

/* The value of a JavaScript expression, as text, once the page has painted. In it, $(selector) is
 * the first such element. The text lasts until the next call. */
const char *browser_eval(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* An element's text, which the caller frees. */
char *browser_text(const char *selector);
void assert_shows(const char *selector, const char *part);

/* Real input. A position is a share of the element's width and height. */
void browser_press(const char *key);
void browser_click(const char *selector, double across, double down);
void browser_drag(const char *selector, double from_across, double to_across);
void browser_wheel(const char *selector, int amount);

/* Errors, warnings, dialogs, and requests for anything but the page, since it was opened. */
const char *browser_complaints(void);

#endif
