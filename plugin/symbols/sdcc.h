/* The linker symbols of sdcc, which its .noi, .map and .cdb all list:
 *
 *     _name              a C global                G$name$0_0$0             the same, with --debug
 *     Ffile$name$0_0$0   a file's static           Lfile.function$name$1_0$5   a function's static
 *     XG$name$0$0        a function's last byte    C$file.c$12$1_0$5        a source line */
#ifndef LSK_SYMBOLS_SDCC_H
#define LSK_SYMBOLS_SDCC_H

#include "symbols/text.h"

/* The bank is above the low 16 bits. Zero says nothing of the bank. */
struct lsk_address lsk_sdcc_address(uint32_t value);

/* Adds whatever a linker symbol tells. Returns the variable or function, if it names one. */
struct lsk_symbol *lsk_add_sdcc_symbol(struct lsk_symbols *symbols, const char *name,
                                       uint32_t value);

void lsk_set_sdcc_type(struct lsk_symbol *symbol, const struct lsk_type *type);

/* Under --debug each function's last instruction is known. False if half are not in the ROM. */
bool lsk_sdcc_functions_fit(const struct lsk_symbols *symbols, GBytes *rom);

/* Whether a function's last instruction can start with this byte. */
bool lsk_sdcc_leaves_function(uint8_t opcode);

#endif
