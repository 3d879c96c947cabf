#ifndef ZOO_WRAP_H
#define ZOO_WRAP_H

// With the linker's --wrap=name, the game's calls of name() go to wrap_name(), and real_name() is
// the original. That plants a mistake without touching the game's source.
#define WRAP(result, name, ...)                                                                    \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name);                                      \
    result wrap_##name(__VA_ARGS__) __asm__("__wrap_" #name)

#endif
