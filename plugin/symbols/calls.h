/* Judges Game Boy symbols by the calls in the ROM, since a text file holds no code to compare. */
#ifndef LSK_SYMBOLS_CALLS_H
#define LSK_SYMBOLS_CALLS_H

#include "symbols/table.h"

/* Whether these are sdcc's symbols, and the ROM calls neither their `main` nor much else. */
bool lsk_calls_miss_main(const struct lsk_symbols *symbols, GBytes *rom);

/* Whether two linkers' tables mostly disagree, and the ROM's calls bear out `rival` alone. */
bool lsk_calls_favour(const struct lsk_symbols *rival, const struct lsk_symbols *symbols,
                      GBytes *rom);

#endif
