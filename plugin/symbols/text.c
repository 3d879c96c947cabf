#include "symbols/text.h"

#include <string.h>

char *lsk_text_line(struct lsk_text *text) {
    while (*text->rest) {
        char *line = text->rest;
        char *end = line + strcspn(line, "\r\n");
        text->has_line_end = *end != '\0';
        text->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : text->has_line_end);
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
    return lsk_fail(error, "%s:%u: expected a line like '%s'. The file is %s: link the ROM again",
                    text->path, text->line_number, example, *text->rest ? "damaged" : "truncated");
}

bool lsk_read_sym_lines(struct lsk_symbols *symbols, struct lsk_text *text,
                        bool (*read)(struct lsk_symbols *symbols, const char *line),
                        const char *example, GError **error) {
    uint32_t first_bad = 0;
    uint32_t bad_count = 0;
    for (char *line; (line = lsk_text_line(text));) {
        *strchrnul(line, ';') = '\0';
        if (read(symbols, g_strchomp(line))) {
            continue;
        }
        if (!text->has_line_end) {
            return lsk_text_fail(text, example, error);
        }
        /* One word alone is kept for extensions, such as WLA's "[labels]". */
        if (strpbrk(line, " \t") && bad_count++ == 0) {
            first_bad = text->line_number;
        }
    }
    if (bad_count > 0) {
        g_autofree char *notice =
            g_strdup_printf("%s:%u: a line that is not like '%s' is left out (%u in all)",
                            text->path, first_bad, example, bad_count);
        symbols->notice = lsk_table_intern(symbols, notice);
    }
    return true;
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
