#include "symbols/calls.h"

#include "symbols/sdcc.h"

#include <string.h>

enum {
    CALL = 0xCD,
    JUMP = 0xC3,
    FEWEST_TELLING = 8,
    BY_CHANCE = 10, /* fewer than one label in so many is called by chance */
    BY_DESIGN = 5,
};

/* A flag for each address in the first two banks. */
struct marks {
    bool at[LSK_GB_ROM_END];
    uint32_t count;
};

static void mark(struct marks *marks, uint32_t offset) {
    if (offset < LSK_GB_ROM_END && !marks->at[offset]) {
        marks->at[offset] = true;
        marks->count++;
    }
}

static struct marks *targets_in(GBytes *rom) {
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(rom, &size);
    struct marks *targets = g_new0(struct marks, 1);
    for (size_t i = 0; i + 2 < MIN(size, LSK_GB_ROM_END); i++) {
        if (bytes[i] == CALL || bytes[i] == JUMP) {
            mark(targets, (uint32_t)(bytes[i + 1] | bytes[i + 2] << 8));
        }
    }
    return targets;
}

/* Only globals, which every file of a linker lists. */
static struct marks *labels_in(const struct lsk_symbols *symbols) {
    struct marks *labels = g_new0(struct marks, 1);
    for (guint i = 0; i < symbols->all->len; i++) {
        const struct lsk_symbol *symbol = symbols->all->pdata[i];
        if (symbol->is_global && symbol->address.bank <= 1 && !strchr(symbol->name, '.')) {
            mark(labels, symbol->address.offset);
        }
    }
    return labels;
}

static uint32_t count_shared(const struct marks *a, const struct marks *b) {
    uint32_t count = 0;
    for (uint32_t offset = 0; offset < LSK_GB_ROM_END; offset++) {
        count += a->at[offset] && b->at[offset];
    }
    return count;
}

static bool are_hardly_called(const struct marks *labels, const struct marks *targets) {
    return targets->count >= FEWEST_TELLING &&
           count_shared(labels, targets) * BY_CHANCE < labels->count;
}

static bool ends_astray(const struct lsk_symbol *function, GBytes *rom) {
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(rom, &size);
    const size_t last = (size_t)function->address.offset + function->size - 1;
    return function->extent == LSK_EXTENT_EXACT && last < size &&
           !lsk_sdcc_leaves_function(bytes[last]);
}

bool lsk_calls_miss_main(const struct lsk_symbols *symbols, GBytes *rom) {
    const struct lsk_symbol *start = lsk_table_namesakes(symbols, "main");
    if (symbols->linker != LSK_LINKER_SDCC || !start || !start->is_global ||
        start->address.offset >= LSK_GB_ROM_BANK_BYTES) {
        return false;
    }
    g_autofree struct marks *targets = targets_in(rom);
    g_autofree struct marks *labels = labels_in(symbols);
    return !targets->at[start->address.offset] && are_hardly_called(labels, targets) &&
           (labels->count >= FEWEST_TELLING || ends_astray(start, rom));
}

bool lsk_calls_favour(const struct lsk_symbols *rival, const struct lsk_symbols *symbols,
                      GBytes *rom) {
    if (rival->linker == LSK_LINKER_UNKNOWN || symbols->linker == LSK_LINKER_UNKNOWN) {
        return false;
    }
    g_autofree struct marks *targets = targets_in(rom);
    g_autofree struct marks *ours = labels_in(symbols);
    g_autofree struct marks *theirs = labels_in(rival);
    if (2 * count_shared(ours, theirs) >= MIN(ours->count, theirs->count)) {
        return false;
    }
    /* What both have, such as a toolchain's start-up code, speaks for neither. */
    for (uint32_t offset = 0; offset < LSK_GB_ROM_END; offset++) {
        if (ours->at[offset] && theirs->at[offset]) {
            ours->at[offset] = theirs->at[offset] = false;
            ours->count--;
            theirs->count--;
        }
    }
    const uint32_t called = count_shared(theirs, targets);
    return called >= FEWEST_TELLING && called * BY_DESIGN >= theirs->count &&
           ours->count >= FEWEST_TELLING && are_hardly_called(ours, targets);
}
