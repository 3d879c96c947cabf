/* Symbol files of every format: each symbol's own name finds it again, and gives a sane place. */
#include "fuzz.h"

#include "symbols/names.h"

#include <string.h>

enum {
    SYMBOLS_EXAMINED = 24,
};

/* A damaged file can hold names that the grammar of a WHERE cannot spell. */
static bool is_identifier(const char *name) {
    return name[0] != '\0' && name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.")] == 0;
}

static void examine(struct lsk_symbols *symbols, const struct lsk_symbol *symbol) {
    g_autofree char *name = lsk_name_of(symbols, symbol);
    struct lsk_place place;
    if (is_identifier(symbol->name)) {
        g_autoptr(GError) error = NULL;
        if (!lsk_symbols_find(symbols, name, &place, &error)) {
            g_assert_null(strstr(error->message, "are called"));
            g_assert_null(strstr(error->message, "no symbol"));
        } else {
            g_assert_cmpuint(place.address.offset, ==, symbol->address.offset);
            g_assert_cmpint(place.address.bank, ==, symbol->address.bank);
        }
    }
    static const char *const steps[][2] = {{"", ""}, {"*", ""}, {"", "[1]"}, {"", ".next"}};
    for (size_t index = 0; index < G_N_ELEMENTS(steps); index++) {
        g_autofree char *where = g_strconcat(steps[index][0], name, steps[index][1], NULL);
        fuzz_resolve(symbols, where, &place);
    }
}

static void try_file(enum lsk_platform platform, const char *rom_path, const char *path,
                     size_t size) {
    GError *error = NULL;
    struct lsk_symbols *symbols = fuzz_open_symbols(platform, rom_path, path, &error);
    fuzz_accepted(symbols != NULL, &error);
    if (symbols == NULL) {
        return;
    }
    int64_t value = 0;
    lsk_symbols_constant(symbols, "PHASE_FIGHT", &value);
    const guint stride = symbols->all->len / SYMBOLS_EXAMINED + 1;
    for (guint index = (guint)(size % stride); index < symbols->all->len; index += stride) {
        examine(symbols, symbols->all->pdata[index]);
    }
    lsk_symbols_free(symbols);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *path = fuzz_path("symbols");
    fuzz_write(path, data, size);
    /* An ELF is its own ROM. */
    try_file(LSK_PLATFORM_GBA, path, path, size);
    try_file(LSK_PLATFORM_GB, NULL, path, size);
    return 0;
}
