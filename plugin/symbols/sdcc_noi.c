/* The .noi of sdcc's linker: "DEF name 0xVALUE" for each symbol, then "LOAD file". */
#include "symbols/sdcc.h"

#include <string.h>

/* An area starts at s_NAME and has l_NAME bytes. */
static void add_areas(struct lsk_symbols *symbols, GHashTable *values) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, values);
    for (void *name, *start; g_hash_table_iter_next(&iterator, &name, &start);) {
        if (*(char *)name == 's') {
            g_autofree char *length_name = g_strconcat("l", (char *)name + 1, NULL);
            lsk_table_add_section(symbols, lsk_sdcc_address(GPOINTER_TO_UINT(start)),
                                  GPOINTER_TO_UINT(g_hash_table_lookup(values, length_name)));
        }
    }
}

static bool read_definition(struct lsk_symbols *symbols, const char *line, GHashTable *areas) {
    uint32_t value = 0;
    if (!lsk_skip(&line, "DEF") || !lsk_skip_spaces(&line)) {
        return false;
    }
    g_autofree char *name = g_strndup(line, strcspn(line, " \t"));
    line += strlen(name);
    if (!lsk_skip_spaces(&line)) {
        return false;
    }
    lsk_skip(&line, "0:"); /* the page, in older versions */
    if (!lsk_skip(&line, "0x") || !lsk_scan_number(&line, 16, &value)) {
        return false;
    }
    if (g_str_has_prefix(name, "s_") || g_str_has_prefix(name, "l_")) {
        g_hash_table_insert(areas, g_steal_pointer(&name), GUINT_TO_POINTER(value));
    } else {
        lsk_add_sdcc_symbol(symbols, name, value);
    }
    return true;
}

/* NoICE commands that repeat what the definitions say. */
static bool is_other_command(const char *line) {
    static const char *const commands[] = {"LOAD ",  "FILE ", "LINE ", "FUNC ",
                                           "SFUNC ", "DEFS ", "ENDF"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (lsk_skip(&line, commands[i])) {
            return true;
        }
    }
    return false;
}

bool lsk_read_sdcc_noi(struct lsk_symbols *symbols, struct lsk_text *text, GError **error) {
    g_autoptr(GHashTable) areas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_whole = false;
    for (const char *line; (line = lsk_text_line(text));) {
        /* A cut inside a value leaves a well-formed line with a wrong address. */
        is_whole = text->has_line_end || is_other_command(line);
        if (!is_other_command(line) && !read_definition(symbols, line, areas)) {
            return lsk_text_fail(text, "DEF _name 0xC000", error);
        }
    }
    add_areas(symbols, areas);
    return is_whole || lsk_text_fail(text, "LOAD game.ihx", error);
}
