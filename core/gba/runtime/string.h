// The part of <string.h> that a freestanding compiler may call by itself.
#ifndef GBA_STRING_H
#define GBA_STRING_H

#include <stddef.h>

// These store single bytes where the arguments are not word-aligned, which video memory refuses.
void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memset(void *to, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);

#endif
