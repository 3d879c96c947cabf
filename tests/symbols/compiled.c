/* What gcc, clang and sdcc really write, for the programs in fixtures/. */
#include "support.h"

#include <string.h>

static const char gba_rom[] = FIXTURE("symbols-state.gba");
static const char gba_elf[] = FIXTURE("symbols-state.elf");
static const char gb_rom[] = FIXTURE("symbols-state.gb");

/* The fields of `where`, with the values that the ROM holds at `image`. */
static char *list_from_rom(const char *rom_path, const char *where, const char *image) {
    struct lsk_symbols *symbols = open_symbols(rom_path, NULL);
    g_autofree char *rom = read_file(rom_path, NULL);
    return list_fields(symbols, where, rom + (resolve(symbols, image).address.offset & 0xFFFFFF));
}

static void assert_initial_state(char *fields, const char *phase, const char *null) {
    g_autofree char *expected = g_strdup_printf(
        "game.tick=1000 game.fighters[0].x=-300 game.fighters[0].hp=40 game.fighters[0].stance=5 "
        "game.fighters[0].lean=-3 game.fighters[0].stun=400 game.fighters[0].is_guarding=true "
        "game.fighters[1].x=7 game.fighters[1].hp=37 game.fighters[1].stance=2 "
        "game.fighters[1].lean=9 game.fighters[1].stun=1 game.fighters[1].is_guarding=false "
        "game.phase=%s game.word.whole=4660 game.word.bytes[0]=52 game.word.bytes[1]=18 "
        "game.grid[0][0]=1 game.grid[0][1]=2 game.grid[0][2]=3 game.grid[1][0]=4 game.grid[1][1]=5 "
        "game.grid[1][2]=-70000 game.speed=1.5 game.next=%s game.anonymous=0",
        phase, null);
    assert_text(fields, expected);
}

static void every_field_decodes_to_its_initialiser(void **state) {
    (void)state;
    assert_initial_state(list_from_rom(gba_rom, "game", "sample"), "PHASE_FIGHT", "0x00000000");
    assert_initial_state(list_from_rom(gb_rom, "game", "sample:1"), "5", "0x0000");
}

static void check_pointers(struct lsk_symbols *symbols) {
    uint32_t game = resolve(symbols, "game").address.offset;
    struct lsk_place hp = resolve(symbols, "current->next->fighters[1].hp");
    assert_int_equal(hp.address.offset, resolve(symbols, "current").address.offset);
    assert_int_equal(hp.indirections, 2);
    assert_int_equal(hp.offsets[0], resolve(symbols, "game.next").address.offset - game);
    assert_int_equal(hp.offsets[1], resolve(symbols, "game.fighters[1].hp").address.offset - game);
    assert_int_equal(resolve(symbols, "current[2]").offsets[0], 2 * resolve(symbols, "game").size);
    assert_mentions(list_fields(symbols, "*current", NULL), "current->tick current->fighters[0].x");
    struct lsk_place pointer = resolve(symbols, "current");
    assert_mentions(lsk_place_notice(&pointer, "current"), "Write '*current'");
    assert_refused(symbols, "current->next->next->next->next->tick", "limit of 4 pointers");
}

static void check_names(struct lsk_symbols *symbols) {
    assert_refused(symbols, "counter", "'peer.c::counter'");
    assert_int_not_equal(resolve(symbols, "state.c::counter").address.offset,
                         resolve(symbols, "peer.c::counter").address.offset);
    assert_int_equal(resolve(symbols, "main::calls").size, 2);
    assert_int_equal(resolve(symbols, "calls").size, 2);
    assert_refused(symbols, "gmae.tick", "Did you mean 'game'?");
    assert_refused(symbols, "game.fighter[0]", "Did you mean 'fighters'?");
    assert_refused(symbols, "game.fighters[2]", "the last is 1");
    assert_refused(symbols, "game.fighters.hp", "pick an element");
    assert_refused(symbols, "game.tick[0]", "no array");
    assert_refused(symbols, "*game", "pointer");

    struct lsk_place function = resolve(symbols, "wait_for_peer");
    assert_true(function.is_function);
    function.address.offset += 2;
    assert_mentions(lsk_symbols_describe_code(symbols, function.address),
                    "wait_for_peer (peer.c:1");
    struct lsk_address cell = resolve(symbols, "game.grid[1][2]+3").address;
    assert_text(lsk_symbols_describe_data(symbols, cell), "game.grid[1][2]");
    struct lsk_place whole;
    assert_text(lsk_symbols_variable_at(symbols, cell, &whole), "game");
}

static void check_steps(struct lsk_symbols *symbols) {
    struct lsk_place place;
    assert_true(lsk_symbols_find(symbols, "current", &place, NULL));
    assert_true(lsk_place_member(&place, "fighters", &place, NULL));
    assert_int_equal(lsk_place_kind(&place), LSK_KIND_ARRAY);
    assert_int_equal(lsk_place_length(&place), 2);
    assert_true(lsk_place_element(&place, 1, &place, NULL));
    assert_true(lsk_place_member(&place, "lean", &place, NULL));
    assert_int_equal(lsk_place_kind(&place), LSK_KIND_SIGNED);
    uint8_t byte = 0x05;
    lsk_place_encode(&place, -2, &byte);
    assert_int_equal(byte, 0xF5);
    assert_int_equal(lsk_place_decode(&place, &byte), -2);
}

static void c_reads_alike_on_both_consoles(void **state) {
    (void)state;
    const char *const roms[] = {gba_rom, gba_elf, gb_rom};
    for (size_t i = 0; i < G_N_ELEMENTS(roms); i++) {
        struct lsk_symbols *symbols = open_symbols(roms[i], NULL);
        check_pointers(symbols);
        check_names(symbols);
        check_steps(symbols);
    }
}

static void dwarf_knows_enums_and_other_units(void **state) {
    (void)state;
    struct lsk_symbols *symbols = open_symbols(gba_rom, NULL);
    int64_t value = 0;
    assert_true(lsk_symbols_constant(symbols, "PHASE_NONE", &value));
    assert_int_equal(value, -1);
    assert_false(lsk_symbols_constant(symbols, "PHASE_OTHER", &value));
    assert_text(list_fields(symbols, "game.phase", "\377\377\377\377"), "game.phase=PHASE_NONE");
    assert_int_equal(resolve(symbols, "hidden->key").offsets[0], 4);
}

static void sdcc_files_agree(void **state) {
    (void)state;
    struct lsk_place vault = resolve(open_symbols(gb_rom, FIXTURE("symbols-state.cdb")), "vault");
    const char *const untyped[] = {FIXTURE("symbols-state.noi"), FIXTURE("symbols-state.map")};
    for (size_t i = 0; i < G_N_ELEMENTS(untyped); i++) {
        struct lsk_symbols *symbols = open_symbols(gb_rom, untyped[i]);
        assert_place(symbols, "vault", vault.address.bank, vault.address.offset, vault.size);
        assert_true(resolve(symbols, "_vault").size_is_guessed);
        assert_refused(symbols, "game.tick", "sdcc --debug");
    }
}

static struct lsk_symbols *check_class_types(const char *rom) {
    assert_text(list_from_rom(rom, "sample", "sample"),
                "sample.id=-2 sample.length=9 sample.crc=77 sample.role=child sample.low=5 "
                "sample.high=-1000");
    struct lsk_symbols *symbols = open_symbols(rom, NULL);
    assert_non_null(resolve(symbols, "net::Packet::sent").type);
    assert_int_equal(resolve(symbols, "overflows").size, 4);
    assert_int_equal(resolve(symbols, "queue.items").size, 6);
    assert_int_equal(resolve(symbols, "net::private_count").size, 4);
    assert_int_equal(resolve(symbols, "send::calls").size, 4);
    assert_int_equal(resolve(symbols, "alias.crc").indirections, 1);
    assert_int_equal(resolve(symbols, "alias.crc").offsets[0], 4);
    assert_refused(symbols, "level", "'audio::level'");
    assert_refused(symbols, "net::send", "'net::send@0x8");
    assert_refused(symbols, "step", "inlined");
    assert_mentions(list_fields(symbols, "shared", NULL), "shared+11");

    struct lsk_place overload = resolve(symbols, "_ZN3net4sendEc");
    g_autofree char *picked = g_strdup_printf("send@0x%X", overload.address.offset);
    assert_int_equal(resolve(symbols, picked).address.offset, overload.address.offset);
    return symbols;
}

static void check_classes(const char *rom) {
    struct lsk_symbols *symbols = check_class_types(rom);
    int64_t value = 0;
    assert_true(lsk_symbols_constant(symbols, "Role::child", &value));
    assert_int_equal(value, 200);
    assert_true(lsk_symbols_constant(symbols, "max_players", &value));
    assert_int_equal(value, 4);
}

static void gcc_classes(void **state) {
    (void)state;
    check_classes(FIXTURE("classes-dwarf5.gba"));
    check_classes(FIXTURE("classes-dwarf3.gba"));
    check_classes(FIXTURE("classes-dwarf2.gba"));
    check_class_types(FIXTURE("classes-units4.gba"));
    check_classes(FIXTURE("classes-units5.gba"));
    check_classes(FIXTURE("classes-packed.gba"));
}

static void clang_classes(void **state) {
    (void)state;
    if (!g_file_test(FIXTURE("classes-clang.gba"), G_FILE_TEST_EXISTS)) {
        skip();
    }
    check_classes(FIXTURE("classes-clang.gba"));
}

static void without_dwarf_names_and_sizes_remain(void **state) {
    (void)state;
    struct lsk_symbols *symbols = open_symbols(FIXTURE("classes-plain.gba"), NULL);
    struct lsk_place queue = resolve(symbols, "net::queue");
    assert_int_equal(queue.size, 6);
    assert_false(queue.size_is_guessed);
    assert_int_equal(resolve(symbols, "classes.cpp::private_count").size, 4);
    assert_refused(symbols, "queue.items", "gcc -g");
    struct lsk_address entry = resolve(symbols, "_start").address;
    assert_int_equal(entry.offset % 2, 0);
    entry.offset += 2;
    assert_text(lsk_symbols_describe_code(symbols, entry), "_start+0x2");
}

static void an_elf_must_be_whole_and_the_roms_own(void **state) {
    (void)state;
    size_t size = 0;
    g_autofree char *rom = read_file(gba_rom, &size);
    memset(rom + 4, 0x5A, 0xBC); /* as gbafix might */
    write_file("fixed.gba", rom, (gssize)size);
    open_symbols("fixed.gba", gba_elf);
    rom[size - 1] ^= 1;
    write_file("other.gba", rom, (gssize)size);
    assert_open_fails("other.gba", gba_elf, "another build");
    open_symbols(gba_elf, gba_elf);
    assert_open_fails(FIXTURE("classes-plain.elf"), gba_elf, "another build");

    g_autofree char *elf = read_file(gba_elf, &size);
    write_file("fixed.elf", elf, (gssize)size - 1);
    assert_open_fails("fixed.gba", NULL, "truncated");
    write_file("fixed.elf", elf, 20);
    assert_open_fails("fixed.gba", NULL, "truncated");
    assert_open_fails(gba_rom, FIXTURE("classes-plain.o"), "not linked");
    assert_open_fails(gba_rom, FIXTURE("test-symbols-compiled"), "another processor");
    assert_open_fails(gba_rom, FIXTURE("symbols-state.noi"), "not an ELF");
}

static void sdcc_files_must_be_the_roms_own(void **state) {
    (void)state;
    size_t size = 0;
    g_autofree char *rom = read_file(gb_rom, &size);
    memmove(rom + 0x201, rom + 0x200, size - 0x201); /* as one more instruction would */
    write_file("longer.gb", rom, (gssize)size);
    assert_open_fails("longer.gb", FIXTURE("symbols-state.cdb"), "another build");
    assert_open_fails("longer.gb", FIXTURE("symbols-state.noi"), "another build");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_field_decodes_to_its_initialiser),
        SCRATCH_TEST(c_reads_alike_on_both_consoles),
        SCRATCH_TEST(dwarf_knows_enums_and_other_units),
        SCRATCH_TEST(sdcc_files_agree),
        SCRATCH_TEST(gcc_classes),
        SCRATCH_TEST(clang_classes),
        SCRATCH_TEST(without_dwarf_names_and_sizes_remain),
        SCRATCH_TEST(sdcc_files_must_be_the_roms_own),
        SCRATCH_TEST(an_elf_must_be_whole_and_the_roms_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
