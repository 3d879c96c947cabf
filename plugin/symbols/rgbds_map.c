/* The .map of rgblink. It adds to the .sym where each section ends.
 *
 *     WRAMX bank #1:
 *         SECTION: $d000-$d00f ($0010 bytes) ["Party"]
 *                  $d000 = wParty */
#include "symbols/text.h"

#include <string.h>

static bool scan_address(const char **cursor, uint32_t *offset) {
    return lsk_skip(cursor, "$") && lsk_scan_number(cursor, 16, offset) &&
           *offset <= LSK_GB_MEMORY_END;
}

static bool read_section(struct lsk_symbols *symbols, const char *line, uint32_t bank) {
    uint32_t start = 0;
    uint32_t size = 0;
    lsk_skip_spaces(&line);
    if (!scan_address(&line, &start)) {
        return false;
    }
    line = strchrnul(line, '(');
    if (!lsk_skip(&line, "(") || !(scan_address(&line, &size) || lsk_skip(&line, "0")) ||
        !lsk_skip(&line, " byte")) {
        return false;
    }
    lsk_table_add_section(symbols, lsk_gb_address(bank, start), size);
    return true;
}

static bool read_label(struct lsk_symbols *symbols, const char *line, uint32_t bank) {
    uint32_t offset = 0;
    if (!scan_address(&line, &offset) || !lsk_skip(&line, " = ")) {
        return false;
    }
    g_autofree char *name = g_strndup(line, strcspn(line, " \t;"));
    lsk_add_rgbds_label(symbols, name, lsk_gb_address(bank, offset % LSK_GB_MEMORY_END));
    return true;
}

bool lsk_read_rgbds_map(struct lsk_symbols *symbols, struct lsk_text *text, GError **error) {
    uint32_t bank = 0;
    for (const char *line; (line = lsk_text_line(text));) {
        const char *heading = strcasestr(line, " bank #");
        if (lsk_skip(&line, "SECTION:")) {
            if (!read_section(symbols, line, bank)) {
                return lsk_text_fail(text, "SECTION: $c000-$c00f ($0010 bytes)", error);
            }
        } else if (*line == '$') {
            if (!read_label(symbols, line, bank)) {
                return lsk_text_fail(text, "$c000 = wName", error);
            }
        } else if (heading) {
            lsk_skip(&heading, " bank #");
            if (!lsk_scan_number(&heading, 10, &bank) || bank > UINT16_MAX) {
                return lsk_text_fail(text, "WRAMX bank #1:", error);
            }
        }
    }
    return true;
}
