/* swapcontext makes a system call at each switch, so it only enters a new stack; the compiler's
 * own setjmp and longjmp do the rest in a few instructions. */
#include "base/fiber.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define __sanitizer_start_switch_fiber(save, stack, size)  /* NOLINT */
#define __sanitizer_finish_switch_fiber(save, stack, size) /* NOLINT */
#define ASAN_UNPOISON_MEMORY_REGION(stack, size)
#endif

enum {
    STACK_BYTES = 1 << 20, /* Lua and a host's callbacks run here too; untouched pages are free */
    GUARD_BYTES = 1 << 16,
    JUMP_WORDS = 5,
};

struct lsk_fiber {
    void *inside[JUMP_WORDS];
    void *outside[JUMP_WORDS];
    void (*entry)(void *context);
    void *context;
    uint8_t *stack;
    bool started;
    const void *outer_stack;
    size_t outer_stack_bytes;
};

struct lsk_fiber *lsk_fiber_new(void (*entry)(void *context), void *context) {
    struct lsk_fiber *fiber = g_new0(struct lsk_fiber, 1);
    fiber->entry = entry;
    fiber->context = context;
    fiber->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    g_assert(fiber->stack != MAP_FAILED);
    mprotect(fiber->stack, GUARD_BYTES, PROT_NONE);
    return fiber;
}

void lsk_fiber_free(struct lsk_fiber *fiber) {
    if (fiber != NULL) {
        ASAN_UNPOISON_MEMORY_REGION(fiber->stack, STACK_BYTES);
        munmap(fiber->stack, STACK_BYTES);
        g_free(fiber);
    }
}

G_GNUC_NO_INLINE __attribute__((no_sanitize_address)) static void jump(void **to) {
    __builtin_longjmp(to, 1);
}

/* makecontext passes ints only. */
static void begin(uint32_t high, uint32_t low) {
    struct lsk_fiber *fiber = (struct lsk_fiber *)(uintptr_t)((uint64_t)high << 32 | low);
    __sanitizer_finish_switch_fiber(NULL, &fiber->outer_stack, &fiber->outer_stack_bytes);
    fiber->entry(fiber->context);
    g_assert_not_reached();
}

G_GNUC_NO_INLINE __attribute__((no_sanitize_address)) static void enter(struct lsk_fiber *fiber) {
    const uint64_t address = (uintptr_t)fiber;
    ucontext_t first;
    getcontext(&first);
    first.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = STACK_BYTES};
    first.uc_link = NULL;
    makecontext(&first, (void (*)(void))begin, 2, (uint32_t)(address >> 32), (uint32_t)address);
    fiber->started = true;
    setcontext(&first);
}

__attribute__((no_sanitize_address)) void lsk_fiber_resume(struct lsk_fiber *fiber) {
    if (__builtin_setjmp(fiber->outside) == 0) {
        __sanitizer_start_switch_fiber(NULL, fiber->stack, STACK_BYTES);
        if (fiber->started) {
            jump(fiber->inside);
        }
        enter(fiber);
    }
    __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
}

__attribute__((no_sanitize_address)) void lsk_fiber_yield(struct lsk_fiber *fiber) {
    if (__builtin_setjmp(fiber->inside) == 0) {
        __sanitizer_start_switch_fiber(NULL, fiber->outer_stack, fiber->outer_stack_bytes);
        jump(fiber->outside);
    }
    __sanitizer_finish_switch_fiber(NULL, &fiber->outer_stack, &fiber->outer_stack_bytes);
}
