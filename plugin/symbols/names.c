#include "symbols/names.h"

#include "base/suggest.h"
#include "symbols/dwarf.h"
#include "symbols/text.h"

#include <string.h>

enum {
    MAX_CHOICES_SHOWN = 6,
    SHORTEST_CUT_NAME = 8,
};

/* As in C, a global hides the statics that share its name. */
enum fit {
    FIT_NONE,
    FIT_INNER, /* with outer scopes left off */
    FIT_WHOLE,
    FIT_GLOBAL,
};

/* Whether `tail` is all of `text`, or what follows one of `separators` in it. */
static bool ends_with_part(const char *text, const char *tail, const char *separators) {
    if (!g_str_has_suffix(text, tail)) {
        return false;
    }
    size_t start = strlen(text) - strlen(tail);
    return start == 0 || strchr(separators, text[start - 1]);
}

static bool is_in_file(const struct lsk_symbol *symbol, const char *file) {
    /* sdcc knows my-game.c as my_game.c. */
    g_autofree char *module = g_strdelimit(g_strdup(file), "- ", '_');
    return symbol->file &&
           (ends_with_part(symbol->file, file, "/\\") || g_str_equal(symbol->file, module));
}

static enum fit fit_of(const struct lsk_symbol *symbol, const char *typed) {
    if (g_str_equal(symbol->name, typed)) {
        return symbol->is_global ? FIT_GLOBAL : FIT_WHOLE;
    }
    if (ends_with_part(symbol->name, typed, ":")) {
        return FIT_INNER;
    }
    const char *separator = strstr(typed, "::");
    if (!separator) {
        return FIT_NONE;
    }
    g_autofree char *file = g_strndup(typed, (size_t)(separator - typed));
    if (*file && !is_in_file(symbol, file)) {
        return FIT_NONE;
    }
    if (g_str_equal(symbol->name, separator + 2)) {
        return FIT_WHOLE;
    }
    return *file && ends_with_part(symbol->name, separator + 2, ":") ? FIT_INNER : FIT_NONE;
}

/* With any bank above the low 16 bits, as sdcc's linker has it. */
static uint32_t long_address(const struct lsk_symbol *symbol) {
    return symbol->address.offset + ((uint32_t)MAX(symbol->address.bank, 0) << 16);
}

/* Cuts "@0xADDRESS" off `name`. */
static bool take_address(char *name, uint32_t *offset) {
    char *at = strrchr(name, '@');
    const char *cursor = at;
    if (!at || !lsk_skip(&cursor, "@0x") || !lsk_scan_number(&cursor, 16, offset) || *cursor) {
        return false;
    }
    *at = '\0';
    return true;
}

static void add_best_fits(const struct lsk_symbols *symbols, const char *typed, GPtrArray *fits) {
    g_autofree char *name = g_strdup(typed);
    uint32_t offset = 0;
    bool has_address = take_address(name, &offset);
    enum fit best = FIT_INNER;
    for (struct lsk_symbol *s = lsk_table_namesakes(symbols, name); s; s = s->namesake) {
        enum fit fit = has_address && long_address(s) != offset ? FIT_NONE : fit_of(s, name);
        if (fit > best) {
            best = fit;
            g_ptr_array_set_size(fits, 0);
        }
        if (fit == best) {
            g_ptr_array_add(fits, s);
        }
    }
}

static GPtrArray *symbols_named(struct lsk_symbols *symbols, const char *typed) {
    GPtrArray *fits = g_ptr_array_new();
    add_best_fits(symbols, typed, fits);
    if (fits->len == 0 && symbols->platform == LSK_PLATFORM_GB) {
        /* Some converters keep sdcc's underscore, and people copy it from maps. */
        g_autofree char *underscored = g_strconcat("_", typed, NULL);
        add_best_fits(symbols, underscored, fits);
        if (fits->len == 0 && *typed == '_') {
            add_best_fits(symbols, typed + 1, fits);
        }
    }
    return fits;
}

bool lsk_name_is_known(struct lsk_symbols *symbols, const char *name) {
    g_autoptr(GPtrArray) fits = symbols_named(symbols, name);
    return fits->len > 0;
}

static bool means_only(struct lsk_symbols *symbols, const char *name,
                       const struct lsk_symbol *symbol) {
    g_autoptr(GPtrArray) fits = symbols_named(symbols, name);
    return fits->len == 1 && fits->pdata[0] == symbol;
}

char *lsk_name_of(struct lsk_symbols *symbols, const struct lsk_symbol *symbol) {
    if (means_only(symbols, symbol->name, symbol)) {
        return g_strdup(symbol->name);
    }
    if (symbol->file) {
        g_autofree char *file = g_path_get_basename(symbol->file);
        g_autofree char *name = g_strjoin("::", file, symbol->name, NULL);
        if (means_only(symbols, name, symbol)) {
            return g_steal_pointer(&name);
        }
    }
    return g_strdup_printf("%s@0x%X", symbol->name, long_address(symbol));
}

static bool fail_ambiguous(struct lsk_symbols *symbols, const char *name, const GPtrArray *fits,
                           GError **error) {
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = 0; i < MIN(fits->len, MAX_CHOICES_SHOWN); i++) {
        g_autofree char *choice = lsk_name_of(symbols, fits->pdata[fits->len - 1 - i]);
        g_string_append_printf(choices, "%s'%s'", i ? ", " : "", choice);
    }
    return lsk_fail(error, "%u symbols are called '%s'. Write one of %s%s", fits->len, name,
                    choices->str, fits->len > MAX_CHOICES_SHOWN ? " and so on" : "");
}

static char *suggest_names(const struct lsk_symbols *symbols, const char *typed) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < symbols->all->len; i++) {
        const struct lsk_symbol *symbol = symbols->all->pdata[i];
        const char *scope_end = g_strrstr(symbol->name, "::");
        if (!symbol->is_hidden && !g_str_has_prefix(symbol->name, "_Z")) {
            bool with_scopes = !scope_end || strstr(typed, "::");
            g_ptr_array_add(names, (char *)(with_scopes ? symbol->name : scope_end + 2));
        }
    }
    return lsk_suggest(typed, (const char *const *)names->pdata, names->len);
}

static bool may_be_cut(const struct lsk_symbols *symbols, const char *name) {
    for (guint i = 0; symbols->names_are_cut && i < symbols->all->len; i++) {
        const struct lsk_symbol *symbol = symbols->all->pdata[i];
        if (strlen(symbol->name) >= SHORTEST_CUT_NAME && g_str_has_prefix(name, symbol->name)) {
            return true;
        }
    }
    return false;
}

static bool fail_unknown(struct lsk_symbols *symbols, const char *name, GError **error) {
    bool is_gba = symbols->platform == LSK_PLATFORM_GBA;
    if (symbols->paths->len == 0) {
        return lsk_fail(error,
                        "'%s' needs symbols, and there is no %s beside the ROM%s. Give one with "
                        "--symbols, or write an address such as %s",
                        name, is_gba ? ".elf or .sym" : ".sym, .map, .cdb or .noi",
                        symbols->rom_is_packed ? " (symbols inside an archive are not read)" : "",
                        is_gba ? "0x03000000:4" : "0xC000:2");
    }
    const char *path = symbols->paths->pdata[0];
    const struct lsk_dwarf *dwarf = symbols->dwarf;
    const char *scope_end = g_strrstr(name, "::");
    const struct lsk_symbol *namesake = lsk_table_namesakes(symbols, name);
    if (symbols->all->len == 0) {
        return lsk_fail(error, "'%s' needs symbols, and %s has none. Link it without stripping",
                        name, path);
    }
    if (!namesake && dwarf &&
        g_hash_table_contains(dwarf->optimised_out, scope_end ? scope_end + 2 : name)) {
        return lsk_fail(error,
                        "'%s' has no address in %s: it was inlined or optimised out. Make a "
                        "function noinline, or a variable volatile",
                        name, path);
    }
    if (may_be_cut(symbols, name)) {
        return lsk_fail(error,
                        "no symbol '%s' in %s, which cuts long names short. Give the .noi, which "
                        "sdcc's linker writes under -Wl-j",
                        name, path);
    }
    g_autofree char *hint = suggest_names(symbols, namesake ? namesake->name : name);
    return lsk_fail(error, "no symbol '%s' in %s.%s", name, path, hint);
}

struct lsk_place lsk_place_of(struct lsk_symbols *symbols, const struct lsk_symbol *symbol) {
    struct lsk_place place = {
        .address = symbol->address,
        .size = symbol->extent == LSK_EXTENT_OPEN ? 1 : symbol->size,
        .is_function = symbol->is_code,
        .type = symbol->type,
        .symbols = symbols,
        .symbol = symbol,
    };
    if (symbol->die_offset && !symbol->is_code) {
        place.type = lsk_dwarf_type(symbols->dwarf, symbol->die_offset);
    }
    if (place.type && place.type->size > 0) {
        place.size = place.type->size;
    } else {
        place.type = NULL;
        place.size_is_guessed = symbol->extent != LSK_EXTENT_EXACT && !symbol->is_code;
    }
    return place;
}

bool lsk_symbols_find(struct lsk_symbols *symbols, const char *name, struct lsk_place *place,
                      GError **error) {
    g_autoptr(GPtrArray) fits = symbols_named(symbols, name);
    if (fits->len == 0) {
        return fail_unknown(symbols, name, error);
    }
    if (fits->len > 1) {
        return fail_ambiguous(symbols, name, fits, error);
    }
    *place = lsk_place_of(symbols, fits->pdata[0]);
    return !place->type || !place->type->is_reference || lsk_place_pointee(place, place, error);
}

char *lsk_address_text(enum lsk_platform platform, struct lsk_address address) {
    if (address.bank != LSK_BANK_MAPPED) {
        return g_strdup_printf("0x%02X:0x%04X", (uint32_t)address.bank, address.offset);
    }
    return g_strdup_printf("0x%0*X", platform == LSK_PLATFORM_GB ? 4 : 8, address.offset);
}
