/* Seeded properties: round trips, and sane answers from damaged files and mistyped names. */
#include "samples.h"
#include "support.h"

#include <string.h>

enum {
    SEED = 20,
    ROUNDS = 300,
    LABELS = 40,
};

static const char *const wheres[] = {
    "game",
    "*current",
    "game.fighters[1].stun",
    "current->next->grid[1]",
    "hidden->key",
    "peer.c::counter",
    "main",
    "net::sample",
    "alias",
    "shared",
    "wLocal",
    "wParty+2:3",
    "wLocal.id..wScore",
    "3:0xD000:2",
    "$C000:2",
};

static uint32_t below(GRand *random, size_t limit) {
    return (uint32_t)g_rand_int_range(random, 0, (gint32)limit);
}

static void damage(GRand *random, char *data, size_t size) {
    static const char marks[] = "\n $:.,()[]{}*+-019F\377";
    for (uint32_t hits = 1 + below(random, 1 + MIN(size / 8, 12)); hits > 0; hits--) {
        data[below(random, size)] = g_rand_boolean(random) ? marks[below(random, sizeof marks - 1)]
                                                           : (char)(1 + below(random, 255));
    }
}

/* Either an error with words in it, or a place whose fields lie in order inside it. */
static bool check_answer(struct lsk_symbols *symbols, const char *where) {
    g_autoptr(GError) error = NULL;
    struct lsk_place place;
    if (!lsk_symbols_resolve(symbols, where, &place, &error)) {
        assert_true(error && strlen(error->message) > 10);
        return false;
    }
    g_free(lsk_symbols_describe_code(symbols, place.address));
    g_free(lsk_symbols_describe_data(symbols, place.address));
    if (place.is_function) {
        return true;
    }
    g_autoptr(GArray) fields = lsk_place_fields(&place, where);
    g_autofree uint8_t *bytes = g_malloc0(place.size);
    assert_true(fields->len > 0);
    for (guint i = 0, offset = 0; i < fields->len; i++) {
        const struct lsk_field *field = &g_array_index(fields, struct lsk_field, i);
        assert_in_range(field->offset, offset, place.size - field->size);
        offset = field->offset;
        g_free(lsk_field_format(field, bytes));
    }
    return true;
}

static void check_damaged(const char *rom, const char *original, size_t size) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int resolved = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *copy = g_memdup2(original, size);
        g_autoptr(GError) error = NULL;
        damage(random, copy, size);
        write_file("damaged", copy, (gssize)(round % 4 ? size : below(random, size)));
        struct lsk_symbols *symbols = try_open(rom, "damaged", &error);
        assert_true(symbols || strstr(error->message, "damaged"));
        for (size_t i = 0; symbols && i < G_N_ELEMENTS(wheres); i++) {
            resolved += check_answer(symbols, wheres[i]);
        }
        int64_t value = 0;
        resolved += symbols && lsk_symbols_constant(symbols, "PHASE_FIGHT", &value);
    }
    assert_true(resolved > 0);
}

static void damaged_files_give_errors_or_sane_places(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {FIXTURE("symbols-state.gb"), FIXTURE("symbols-state.cdb")},
        {FIXTURE("symbols-state.gb"), FIXTURE("symbols-state.noi")},
        {FIXTURE("symbols-state.gb"), FIXTURE("symbols-state.map")},
        {FIXTURE("symbols-state.gba"), FIXTURE("symbols-state.elf")},
        {FIXTURE("classes-dwarf5.gba"), FIXTURE("classes-dwarf5.elf")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        size_t size = 0;
        g_autofree char *original = read_file(files[i][1], &size);
        check_damaged(files[i][0], original, size);
    }
    check_damaged("game.gb", rgbds_sym, strlen(rgbds_sym));
    check_damaged("game.gb", rgbds_map, strlen(rgbds_map));
}

static void mistyped_names_give_errors_or_sane_places(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    write_file("game.sym", rgbds_sym, -1);
    const char *const roms[] = {"game.gb", FIXTURE("symbols-state.gba")};
    for (size_t i = 0; i < G_N_ELEMENTS(roms); i++) {
        struct lsk_symbols *symbols = open_symbols(roms[i], NULL);
        int resolved = 0;
        for (int round = 0; round < ROUNDS * 20; round++) {
            g_autofree char *where = g_strdup(wheres[below(random, G_N_ELEMENTS(wheres))]);
            damage(random, where, strlen(where));
            resolved += check_answer(symbols, where);
        }
        assert_in_range(resolved, 1, ROUNDS * 10);
    }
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
        SCRATCH_TEST(damaged_files_give_errors_or_sane_places),
        SCRATCH_TEST(mistyped_names_give_errors_or_sane_places),
        SCRATCH_TEST(field_names_resolve_to_their_fields),
        SCRATCH_TEST(written_labels_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
