/* Seeded round trips. tests/fuzz has damaged files and mistyped names. */
#include "support.h"

enum {
    SEED = 20,
    ROUNDS = 300,
    LABELS = 40,
};

static uint32_t below(GRand *random, size_t limit) {
    return (uint32_t)g_rand_int_range(random, 0, (gint32)limit);
}

static void check_field_names(struct lsk_symbols *symbols, const char *where) {
    struct lsk_place place = resolve(symbols, where);
    g_autoptr(GArray) fields = lsk_place_fields(&place, where);
    for (guint i = 0; i < fields->len; i++) {
        const struct lsk_field *field = &g_array_index(fields, struct lsk_field, i);
        struct lsk_place part = resolve(symbols, field->name);
        uint32_t distance = place.indirections ? part.offsets[0] - place.offsets[0]
                                               : part.address.offset - place.address.offset;
        assert_int_equal(distance, field->offset);
        assert_int_equal(part.size, field->size);
        assert_int_equal(part.bit_offset, field->bit_offset);
    }
}

static void field_names_resolve_to_their_fields(void **state) {
    (void)state;
    const char *const roms[] = {FIXTURE("symbols-state.gb"), FIXTURE("symbols-state.gba")};
    const char *const wholes[] = {"game", "*current", "game:5", "game+2:4", "*current:3"};
    for (size_t i = 0; i < G_N_ELEMENTS(roms); i++) {
        struct lsk_symbols *symbols = open_symbols(roms[i], NULL);
        for (size_t j = 0; j < G_N_ELEMENTS(wholes); j++) {
            check_field_names(symbols, wholes[j]);
        }
    }
}

/* Labels of random sizes, written in random order in each untyped format, read back the same. */
static void written_labels_read_back(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        const char *newline = g_rand_boolean(random) ? "\r\n" : "\n";
        int format = round % 3;
        uint32_t bank = 1 + below(random, 7);
        uint32_t starts[LABELS + 1] = {0xD000};
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i <= LABELS; i++) {
            starts[i] = i ? starts[i - 1] + 1 + below(random, 64) : starts[0];
            g_autofree char *line =
                format == 0   ? g_strdup_printf("%02x:%04x v%d%s", bank, starts[i], i, newline)
                : format == 1 ? g_strdup_printf("WRAMX bank #%u:%s\t$%04x = v%d%s", bank, newline,
                                                starts[i], i, newline)
                              : g_strdup_printf("DEF _v%d 0x%X%04X%s", i, bank, starts[i], newline);
            g_string_insert(text, g_rand_boolean(random) ? 0 : -1, line);
        }
        write_file("labels", text->str, -1);
        struct lsk_symbols *symbols = open_symbols("game.gb", "labels");
        for (int i = 0; i < LABELS; i++) {
            g_autofree char *name = g_strdup_printf("v%d", i);
            assert_place(symbols, name, (int32_t)bank, starts[i], starts[i + 1] - starts[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(field_names_resolve_to_their_fields),
        SCRATCH_TEST(written_labels_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
