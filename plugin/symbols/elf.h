/* A linked GBA program. */
#ifndef LSK_SYMBOLS_ELF_H
#define LSK_SYMBOLS_ELF_H

#include "symbols/table.h"

struct lsk_elf *lsk_elf_open(const char *path, GBytes *bytes, GError **error);
void lsk_elf_free(struct lsk_elf *elf);

/* Compares every loaded byte with the ROM's, but for the header that gbafix rewrites. */
bool lsk_elf_check_rom(const struct lsk_elf *elf, const struct lsk_rom *rom, GError **error);

/* The table must not outlive `elf`. */
void lsk_elf_read_symbols(const struct lsk_elf *elf, struct lsk_symbols *symbols);

#endif
