#include "base/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum {
    MAX_SUGGESTIONS = 3,
    MAX_LENGTH = 127,
    MAX_EDITS = 3,
    MIN_PART_LENGTH = 3,
    PART_OF_NAME = MAX_EDITS + 1, /* ranks after every near spelling */
    UNRELATED,
};

static bool same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Insertions, deletions, substitutions and swaps of neighbours, on three rolling rows. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][MAX_LENGTH + MAX_EDITS + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            if (i == 0) {
                row[j] = j;
                continue;
            }
            size_t gap = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(gap, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

static size_t remoteness(const char *typed, const char *candidate) {
    size_t typed_length = strlen(typed);
    size_t length = strlen(candidate);
    size_t allowed = MIN((typed_length + 1) / 3, MAX_EDITS);
    if (length <= typed_length + allowed && typed_length <= length + allowed) {
        size_t edits = edit_distance(typed, typed_length, candidate, length);
        if (edits <= allowed) {
            return edits;
        }
    }
    bool is_part = typed_length >= MIN_PART_LENGTH && strcasestr(candidate, typed);
    return is_part ? PART_OF_NAME : UNRELATED;
}

static int shortest_first(const void *left, const void *right) {
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    return strlen(a) == strlen(b) ? strcmp(a, b) : strlen(a) < strlen(b) ? -1 : 1;
}

/* The candidates that tie for nearest, each once. */
static GPtrArray *nearest(const char *typed, const char *const *candidates, size_t count) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t best = PART_OF_NAME;
    for (size_t i = 0; i < count && strlen(typed) <= MAX_LENGTH; i++) {
        size_t distance = remoteness(typed, candidates[i]);
        if (distance < best) {
            best = distance;
            g_hash_table_remove_all(names);
        }
        if (distance == best) {
            g_hash_table_add(names, (gpointer)candidates[i]);
        }
    }
    guint length = 0;
    g_autofree gpointer *keys = g_hash_table_get_keys_as_array(names, &length);
    GPtrArray *sorted = g_ptr_array_new();
    for (guint i = 0; i < length; i++) {
        g_ptr_array_add(sorted, keys[i]);
    }
    g_ptr_array_sort(sorted, shortest_first);
    return sorted;
}

char *lsk_suggest(const char *typed, const char *const *candidates, size_t count) {
    return lsk_suggest_prefixed("", typed, candidates, count);
}

char *lsk_suggest_prefixed(const char *prefix, const char *typed, const char *const *candidates,
                           size_t count) {
    g_autoptr(GPtrArray) names = nearest(typed, candidates, count);
    guint shown = MIN(names->len, MAX_SUGGESTIONS);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < shown; i++) {
        bool last = i + 1 == shown;
        const char *lead = i == 0 ? " Did you mean" : last ? " or" : ",";
        g_string_append_printf(text, "%s '%s%s'%s", lead, prefix, (const char *)names->pdata[i],
                               last ? "?" : "");
    }
    return g_string_free(text, FALSE);
}
