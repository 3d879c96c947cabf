#include "symbols/text.h"

#include <string.h>

char *lsk_text_line(struct lsk_text *text) {
    while (*text->rest) {
        char *line = text->rest;
        char *end = strchrnul(line, '\n');
        text->rest = *end ? end + 1 : end;
        text->line_number++;
        *end = '\0';
        g_strstrip(line);
        if (*line && *line != ';') {
            return line;
        }
    }
    return NULL;
}

bool lsk_text_fail(const struct lsk_text *text, const char *example, GError **error) {
    return lsk_fail(error, "%s:%u: expected a line like '%s'. The file is %s: link the ROM again.",
                    text->path, text->line_number, example, *text->rest ? "damaged" : "truncated");
}

bool lsk_skip(const char **cursor, const char *prefix) {
    size_t length = strlen(prefix);
    if (g_ascii_strncasecmp(*cursor, prefix, length) != 0) {
        return false;
    }
    *cursor += length;
    return true;
}

bool lsk_skip_spaces(const char **cursor) {
    size_t count = strspn(*cursor, " \t");
    *cursor += count;
    return count > 0;
}

bool lsk_scan_number(const char **cursor, uint32_t base, uint32_t *value) {
    const char *next = *cursor;
    uint64_t total = 0;
    for (; (uint32_t)g_ascii_xdigit_value(*next) < base; next++) {
        total = total * base + (uint32_t)g_ascii_xdigit_value(*next);
        if (total > UINT32_MAX) {
            return false;
        }
    }
    if (next == *cursor) {
        return false;
    }
    *cursor = next;
    *value = (uint32_t)total;
    return true;
}
