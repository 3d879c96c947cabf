/* The .sym of rgblink, which other Game Boy tools write too: "BANK:ADDRESS Name" for a label and
 * "VALUE Name" for an exported constant. */
#include "symbols/sdcc.h"

#include <string.h>

void lsk_add_rgbds_label(struct lsk_symbols *symbols, const char *name,
                         struct lsk_address address) {
    lsk_table_add(symbols, (struct lsk_symbol){.name = name,
                                               .address = address,
                                               .is_code = address.offset < LSK_GB_ROM_END,
                                               .is_global = true});
}

static bool read_line(struct lsk_symbols *symbols, const char *line, bool is_from_sdcc) {
    uint32_t first = 0;
    uint32_t offset = 0;
    if (lsk_skip(&line, "BOOT:")) {
        return true;
    }
    if (!lsk_scan_number(&line, 16, &first)) {
        return false;
    }
    bool is_label = lsk_skip(&line, ":");
    if (is_label && (!lsk_scan_number(&line, 16, &offset) || offset >= LSK_GB_MEMORY_END ||
                     first > UINT16_MAX)) {
        return false;
    }
    if (!lsk_skip_spaces(&line) || *line == ';') {
        return false;
    }
    g_autofree char *name = g_strndup(line, strcspn(line, " \t;"));
    if (is_label && is_from_sdcc) {
        lsk_add_sdcc_symbol(symbols, name, first * LSK_GB_MEMORY_END + offset);
    } else if (is_label) {
        lsk_add_rgbds_label(symbols, name, lsk_gb_address(first, offset));
    } else {
        lsk_table_add_constant(symbols, name, (int32_t)first);
    }
    return true;
}

bool lsk_read_rgbds_sym(struct lsk_symbols *symbols, struct lsk_text *text, GError **error) {
    bool is_from_sdcc = strstr(text->rest, " s__DATA") != NULL; /* by way of makebin -yS */
    for (const char *line; (line = lsk_text_line(text));) {
        if (!read_line(symbols, line, is_from_sdcc)) {
            return lsk_text_fail(text, "00:C000 wName", error);
        }
    }
    return true;
}
