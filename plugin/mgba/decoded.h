/* Room for the decoded instructions of a block of a GBA's memory. Those of a ROM depend on nothing
 * but its bytes, so all the consoles and runs of one thread may share them. */
#ifndef LSK_MGBA_DECODED_H
#define LSK_MGBA_DECODED_H

#include <stddef.h>

struct lsk_code *lsk_code_new(size_t size);
void lsk_code_free(struct lsk_code *code);

#endif
