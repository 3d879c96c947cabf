#include "report/escape.h"

#include <stdbool.h>
#include <string.h>

/* Also those that reorder or break a line, and the two that XML forbids. */
static bool controls(gunichar character) {
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xFFFE ||
           character == 0xFFFF;
}

static void append(GString *safe, const char *text, bool as_json) {
    const char *plain = text;
    while (g_ascii_isprint(*text)) {
        text++;
    }
    g_string_append_len(safe, plain, text - plain);
    g_autofree char *valid = *text != '\0' ? g_utf8_make_valid(text, -1) : NULL;
    for (const char *next = valid; next != NULL && *next != '\0'; next = g_utf8_next_char(next)) {
        const gunichar character = g_utf8_get_char(next);
        if (character == '\n' || !controls(character)) {
            g_string_append_unichar(safe, character);
        } else {
            g_string_append_printf(safe, as_json || character > 0xFF ? "\\u%04x" : "\\x%02x",
                                   character);
        }
    }
}

static char *escaped(const char *text, bool as_json) {
    GString *safe = g_string_new(NULL);
    append(safe, text, as_json);
    return g_string_free(safe, FALSE);
}

char *lsk_text_for_terminal(const char *text) {
    return escaped(text, false);
}

char *lsk_markup_for(const char *text) {
    g_autofree char *safe = lsk_text_for_terminal(text);
    return g_markup_escape_text(safe, -1);
}

char *lsk_json_for_terminal(const char *json) {
    return escaped(json, true);
}

void lsk_text_append_line(GString *line, const char *text) {
    g_autofree char *joined =
        strpbrk(text, "\n\t") != NULL ? g_strdelimit(g_strdup(text), "\n\t", ' ') : NULL;
    append(line, joined != NULL ? joined : text, false);
}
