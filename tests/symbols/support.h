/* Scratch files, and assertions on what a WHERE resolves to. */
#ifndef TESTS_SYMBOLS_SUPPORT_H
#define TESTS_SYMBOLS_SUPPORT_H

#include "symbols/symbols.h"

#include <setjmp.h>

#include <cmocka.h>

#define FIXTURE(name) BUILD_DIR "/tests/symbols/" name
#define SAMPLE(name) SOURCE_DIR "/tests/symbols/fixtures/" name
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

/* Runs a test in a folder of its own, which holds a blank 64 KiB game.gb. */
int enter_scratch(void **state);
int leave_scratch(void **state);

/* A size of -1 writes a string. */
void write_file(const char *path, const char *data, gssize size);
char *read_file(const char *path, size_t *size);
void copy_file(const char *from, const char *to);

/* These free the table opened before, as leaving the scratch folder frees the last. The platform
 * goes by the ROM's extension. */
struct lsk_symbols *try_open(const char *rom, const char *symbols_path, GError **error);
struct lsk_symbols *open_symbols(const char *rom, const char *symbols_path);
void assert_open_fails(const char *rom, const char *symbols_path, const char *words);

struct lsk_place resolve(struct lsk_symbols *symbols, const char *where);
void assert_place(struct lsk_symbols *symbols, const char *where, int32_t bank, uint32_t offset,
                  uint32_t size);
void assert_refused(struct lsk_symbols *symbols, const char *where, const char *words);

/* These free `text`. */
void assert_text(char *text, const char *expected);
void assert_mentions(char *text, const char *words);

/* "name=value name=value" for each field, or the names alone if `bytes` is NULL. */
char *list_fields(struct lsk_symbols *symbols, const char *where, const void *bytes);

#endif
