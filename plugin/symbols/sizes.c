#include "symbols/sizes.h"

#include <string.h>

/* The length of `name` without its "End", or zero if it has none. */
static size_t end_label_stem(const char *name) {
    static const char *const suffixes[] = {".end", ".End", "_end", "_End", "_END", "End"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (g_str_has_suffix(name, suffixes[i])) {
            return strlen(name) - strlen(suffixes[i]);
        }
    }
    return 0;
}

bool lsk_is_end_label(const char *name) {
    return end_label_stem(name) > 0;
}

uint32_t lsk_end_of_memory(enum lsk_platform platform, uint32_t offset) {
    static const uint32_t gb_ends[] = {0x4000, 0x8000, 0xA000, 0xC000, 0xE000,
                                       0xFE00, 0xFF00, 0xFF80, 0xFFFF};
    if (platform == LSK_PLATFORM_GBA) {
        return (offset | 0xFFFFFF) + 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(gb_ends); i++) {
        if (offset < gb_ends[i]) {
            return gb_ends[i];
        }
    }
    return LSK_GB_MEMORY_END;
}

bool lsk_can_end(enum lsk_platform platform, struct lsk_address start, struct lsk_address end) {
    return start.offset < end.offset &&
           (start.bank == end.bank || end.offset == lsk_end_of_memory(platform, start.offset));
}

static int compare_addresses(const void *left, const void *right) {
    const struct lsk_address *a = left;
    const struct lsk_address *b = right;
    if (a->bank != b->bank) {
        return a->bank < b->bank ? -1 : 1;
    }
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static int by_address_then_name(const void *left, const void *right) {
    const struct lsk_symbol *a = *(const struct lsk_symbol *const *)left;
    const struct lsk_symbol *b = *(const struct lsk_symbol *const *)right;
    int order = compare_addresses(&a->address, &b->address);
    return order ? order : strcmp(a->name, b->name);
}

/* Whether `name` is `head` and more, as wPlayerX is of wPlayer but wMon10 is not of wMon1. */
static bool extends(const char *name, const char *head) {
    size_t length = strlen(head);
    return length > 0 && strncmp(name, head, length) == 0 && name[length] &&
           !(g_ascii_isdigit(name[length]) && g_ascii_isdigit(head[length - 1]));
}

static bool is_local_label_of(const char *name, const char *parent) {
    return extends(name, parent) && name[strlen(parent)] == '.';
}

/* Sizes label `index` up to the first from `next` on that is no part of it. */
static void size_by_followers(const GPtrArray *labels, guint index, guint next, uint32_t limit,
                              bool limit_is_known) {
    struct lsk_symbol *symbol = labels->pdata[index];
    const struct lsk_symbol *twin = index + 1 < next ? labels->pdata[index + 1] : NULL;
    bool is_group = twin && !symbol->is_code && extends(twin->name, symbol->name);
    bool takes_prefixed = is_group && !is_local_label_of(twin->name, symbol->name);
    uint32_t start = symbol->address.offset;
    for (; next < labels->len; next++) {
        const struct lsk_symbol *follower = labels->pdata[next];
        if (follower->address.bank != symbol->address.bank || follower->address.offset >= limit) {
            break;
        }
        if (!is_local_label_of(follower->name, symbol->name) &&
            !(takes_prefixed && extends(follower->name, symbol->name))) {
            limit = follower->address.offset;
            limit_is_known = true;
            break;
        }
    }
    symbol->size = limit - start;
    if (limit_is_known) {
        symbol->extent = is_group ? LSK_EXTENT_GROUP : LSK_EXTENT_GAP;
    }
}

static void size_by_end_label(const struct lsk_symbols *symbols, const struct lsk_symbol *end) {
    static const char *const suffixes[] = {"", "Start", ".start", "_start", "_START"};
    int stem = (int)end_label_stem(end->name);
    for (size_t i = 0; stem > 0 && i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *name = g_strdup_printf("%.*s%s", stem, end->name, suffixes[i]);
        struct lsk_symbol *head = lsk_table_namesakes(symbols, name);
        if (head && head->extent != LSK_EXTENT_EXACT && !head->is_code &&
            lsk_can_end(symbols->platform, head->address, end->address) &&
            end->address.offset <= lsk_end_of_memory(symbols->platform, head->address.offset)) {
            head->size = end->address.offset - head->address.offset;
            head->extent = LSK_EXTENT_GROUP;
        }
    }
}

void lsk_guess_sizes(struct lsk_symbols *symbols) {
    GPtrArray *labels = symbols->all;
    g_ptr_array_sort(labels, by_address_then_name);
    g_array_sort(symbols->section_ends, compare_addresses);
    const struct lsk_address *ends = (const void *)symbols->section_ends->data;
    guint end = 0;
    guint next = 0;
    for (guint i = 0; i < labels->len; i++) {
        const struct lsk_symbol *symbol = labels->pdata[i];
        const struct lsk_address *start = &symbol->address;
        if (symbol->extent == LSK_EXTENT_EXACT) {
            continue;
        }
        while (end < symbols->section_ends->len && compare_addresses(&ends[end], start) <= 0) {
            end++;
        }
        while (next < labels->len &&
               compare_addresses(&((struct lsk_symbol *)labels->pdata[next])->address, start) <=
                   0) {
            next++;
        }
        uint32_t limit = lsk_end_of_memory(symbols->platform, start->offset);
        bool in_section = end < symbols->section_ends->len && ends[end].bank == start->bank &&
                          ends[end].offset <= limit;
        size_by_followers(labels, i, next, in_section ? ends[end].offset : limit, in_section);
    }
    for (guint i = 0; i < labels->len; i++) {
        const struct lsk_symbol *symbol = labels->pdata[i];
        if (symbol->extent != LSK_EXTENT_EXACT) {
            size_by_end_label(symbols, symbol);
        }
    }
}

const struct lsk_symbol *lsk_rival_label(const struct lsk_symbols *symbols,
                                         const struct lsk_symbol *symbol) {
    if (symbol->extent != LSK_EXTENT_GAP) {
        return NULL;
    }
    for (guint i = lsk_table_rank(symbols, symbol->address.offset); i-- > 0;) {
        const struct lsk_symbol *other = symbols->all->pdata[i];
        if (other->address.offset != symbol->address.offset) {
            break;
        }
        if (other != symbol && other->address.bank == symbol->address.bank && !other->is_hidden &&
            other->extent != LSK_EXTENT_GROUP && !lsk_is_end_label(other->name) &&
            !extends(symbol->name, other->name)) {
            return other;
        }
    }
    return NULL;
}

bool lsk_has_local_labels(const struct lsk_symbols *symbols, const struct lsk_symbol *symbol) {
    for (guint i = lsk_table_rank(symbols, symbol->address.offset + symbol->size); i-- > 0;) {
        const struct lsk_symbol *other = symbols->all->pdata[i];
        if (other->address.offset < symbol->address.offset) {
            break;
        }
        if (is_local_label_of(other->name, symbol->name) && !lsk_is_end_label(other->name)) {
            return true;
        }
    }
    return false;
}
