/* A linked GBA program. Opening reads only its headers; names wait for the first look-up. */
#ifndef LSK_SYMBOLS_ELF_H
#define LSK_SYMBOLS_ELF_H

#include "symbols/table.h"

struct lsk_elf *lsk_elf_open(struct lsk_symbols *symbols, const char *path, GError **error);
void lsk_elf_free(struct lsk_elf *elf);

/* Compares every loaded byte with the ROM's, but for the header that gbafix rewrites. */
bool lsk_elf_check_rom(const struct lsk_elf *elf, const uint8_t *rom, size_t size, GError **error);

void lsk_elf_index(struct lsk_elf *elf);
void lsk_elf_index_constants(struct lsk_elf *elf);

/* NULL before indexing, and for a program built without -g. */
struct lsk_dwarf *lsk_elf_dwarf(const struct lsk_elf *elf);

#endif
