/* The .map of sdcc's linker: a heading for each area, then its symbols, one or several to a line.
 *
 *     _DATA        0000C000    00000049 =          73. bytes (REL,CON)
 *          0000C000  _game              main */
#include "symbols/sdcc.h"

#include <string.h>

enum {
    MIN_VALUE_DIGITS = 4,
};

static bool read_area(struct lsk_symbols *symbols, const char *line) {
    uint32_t start = 0;
    uint32_t size = 0;
    if (*line == '.') {
        return true; /* the absolute symbols, under a name with spaces in it */
    }
    line += strcspn(line, " \t");
    if (!lsk_skip_spaces(&line) || !lsk_scan_number(&line, 16, &start) || !lsk_skip_spaces(&line) ||
        !lsk_scan_number(&line, 16, &size)) {
        return false;
    }
    lsk_table_add_section(symbols, lsk_sdcc_address(start), size);
    return true;
}

/* Fails only on a value with no name: the page headings between symbols are no fault. */
static bool read_symbols(struct lsk_symbols *symbols, const char *line) {
    do {
        lsk_skip_spaces(&line);
        const char *digits = line;
        uint32_t value = 0;
        if (!lsk_scan_number(&line, 16, &value) || line - digits < MIN_VALUE_DIGITS) {
            return true;
        }
        if (!lsk_skip_spaces(&line)) {
            return *line != '\0';
        }
        g_autofree char *name = g_strndup(line, strcspn(line, " \t|"));
        lsk_add_sdcc_symbol(symbols, name, value);
        line = strchrnul(line, '|');
    } while (lsk_skip(&line, "|"));
    return true;
}

bool lsk_read_sdcc_map(struct lsk_symbols *symbols, struct lsk_text *text, GError **error) {
    symbols->names_are_cut = true;
    for (const char *line; (line = lsk_text_line(text));) {
        if (g_str_has_prefix(line, "Files Linked")) {
            return true;
        }
        if (!(strstr(line, ". bytes (") ? read_area(symbols, line) : read_symbols(symbols, line))) {
            return lsk_text_fail(text, "0000C000  _name", error);
        }
    }
    return lsk_text_fail(text, "Files Linked", error);
}
