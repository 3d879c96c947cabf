/* A processor remembers the targets of a few thousand indirect jumps that vary, and a game's frame
 * runs more instructions than that. So each of the commonest Thumb functions has many copies, and
 * an op takes the one that is only ever followed by the function that follows it. */
#ifndef LSK_MGBA_GBA_SPRINT_COPIES_H
#define LSK_MGBA_GBA_SPRINT_COPIES_H

#include "mgba/gba/op.h"

enum {
    LSK_COPIES = 32,
};

/* clang-format off */
#define LSK_EIGHT_COPIES(X, name, body, n)                                                         \
    X(name, body, n##0) X(name, body, n##1) X(name, body, n##2) X(name, body, n##3)                \
    X(name, body, n##4) X(name, body, n##5) X(name, body, n##6) X(name, body, n##7)
#define LSK_EACH_COPY(X, name, body)                                                               \
    LSK_EIGHT_COPIES(X, name, body, 1) LSK_EIGHT_COPIES(X, name, body, 2)                          \
    LSK_EIGHT_COPIES(X, name, body, 3) LSK_EIGHT_COPIES(X, name, body, 4)

/* The number keeps the compiler from merging them again. */
#define LSK_DEFINE_COPY(name, body, n)                                                             \
    static void name##_##n(LSK_OP_PARAMETERS) {                                                    \
        __asm__ volatile("" : : "i"(n));                                                           \
        body(LSK_OP_ARGUMENTS);                                                                    \
    }
#define LSK_LIST_COPY(name, body, n) name##_##n,

/* Defines the array `name`, of copies of the inline function `body`. */
#define LSK_DEFINE_COPIES(name, body)                                                              \
    LSK_EACH_COPY(LSK_DEFINE_COPY, name, body)                                                     \
    static lsk_op_function *const name[LSK_COPIES] = {LSK_EACH_COPY(LSK_LIST_COPY, name, body)};
/* clang-format on */

#endif
