/* The nearest matches to a misspelt name, for the end of an error message. */
#ifndef LSK_BASE_SUGGEST_H
#define LSK_BASE_SUGGEST_H

#include <stddef.h>

/* " Did you mean 'a' or 'b'?", with at most three names, or "" when none is near. Letter case
 * counts for nothing, and the order of `candidates` does not matter. The caller frees the text. */
char *lsk_suggest(const char *typed, const char *const *candidates, size_t count);
/* The same, with `prefix` shown before each name. */
char *lsk_suggest_prefixed(const char *prefix, const char *typed, const char *const *candidates,
                           size_t count);

#endif
