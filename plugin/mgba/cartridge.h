/* Puts a ROM in a GBA core at no cost that grows with its size.
 *
 * mGBA copies and checksums a ROM each time that it loads one, which for megabytes takes longer
 * than a short run. Here every core maps the same pages, copy-on-write. */
#ifndef LSK_MGBA_CARTRIDGE_H
#define LSK_MGBA_CARTRIDGE_H

#include <glib.h>

struct mCore;
struct lsk_cartridge;

/* NULL for a ROM that mGBA's loader treats specially. Otherwise `*image` becomes
 * a view of those pages, which takes no memory in a worker that does not read it. */
struct lsk_cartridge *lsk_cartridge_new(GBytes **image);
void lsk_cartridge_free(struct lsk_cartridge *cartridge);

void lsk_cartridge_insert(const struct lsk_cartridge *cartridge, struct mCore *core);

#endif
