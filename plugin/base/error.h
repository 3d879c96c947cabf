/* Errors for bad input. A message says where, what, and how to cure it; only hosts print it. */
#ifndef LSK_BASE_ERROR_H
#define LSK_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

/* Sets `*error` and returns false, so that a failing path is `return lsk_fail(error, ...)`. */
bool lsk_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
