#include "base/fiber.h"

#include <glib.h>
#include <stdatomic.h>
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
    STACK_BYTES = 1 << 22, /* Lua and a host's callbacks run here too; untouched pages are free */
    GUARD_BYTES = 1 << 16,
    JUMP_WORDS = 5,
    SPARE_STACKS = 4,
};

/* Where a paused stack goes on. */
struct place {
    void *jump[JUMP_WORDS];
    const void *stack;
    size_t stack_bytes;
    struct place *comer; /* whoever last switched to it */
    bool is_new;
};

struct lsk_fiber {
    struct place inside;
    struct place outside;
    struct place *home; /* where a yield leads */
    void (*entry)(void *context);
    void *context;
};

/* makecontext passes ints only. */
static void begin(uint32_t high, uint32_t low) {
    struct lsk_fiber *fiber = (struct lsk_fiber *)(uintptr_t)((uint64_t)high << 32 | low);
    __sanitizer_finish_switch_fiber(NULL, &fiber->inside.comer->stack,
                                    &fiber->inside.comer->stack_bytes);
    fiber->entry(fiber->context);
    g_assert_not_reached();
}

/* swapcontext makes a system call at each switch, so this kind only enters a new stack. */
G_GNUC_NO_INLINE __attribute__((no_sanitize_address)) static void enter(struct place *place) {
    const uint64_t address = (uintptr_t)place;
    ucontext_t first;
    getcontext(&first);
    first.uc_stack = (stack_t){.ss_sp = (void *)place->stack, .ss_size = place->stack_bytes};
    first.uc_link = NULL;
    makecontext(&first, (void (*)(void))begin, 2, (uint32_t)(address >> 32), (uint32_t)address);
    place->is_new = false;
    setcontext(&first);
}

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)

/* With no call that never returns, the processor goes on predicting returns, which for two consoles
 * in the same code saves most of a switch's time. */
G_GNUC_NO_INLINE static void change_stack(struct place *from, struct place *to) {
    void (*enter_new)(struct place *) = to->is_new ? enter : NULL;
    __asm__ volatile("lea 1f(%%rip), %%rax\n"
                     "mov %%rax, (%0)\n"
                     "mov %%rsp, 8(%0)\n"
                     "mov %%rbp, 16(%0)\n"
                     "test %2, %2\n"
                     "jnz 2f\n"
                     "mov 8(%1), %%rsp\n"
                     "mov 16(%1), %%rbp\n"
                     "jmp *(%1)\n"
                     "2: sub $128, %%rsp\n"
                     "and $-16, %%rsp\n"
                     "call *%2\n"
                     "1:"
                     : "+S"(from), "+D"(to), "+d"(enter_new)
                     :
                     : "rax", "rbx", "rcx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
                       "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory",
                       "cc");
}

#else

G_GNUC_NO_INLINE __attribute__((no_sanitize_address)) static void jump(struct place *to) {
    __builtin_longjmp(to->jump, 1);
}

__attribute__((no_sanitize_address)) static void change_stack(struct place *from,
                                                              struct place *to) {
    to->comer = from;
    if (__builtin_setjmp(from->jump) == 0) {
        __sanitizer_start_switch_fiber(NULL, to->stack, to->stack_bytes);
        (to->is_new ? enter : jump)(to);
    }
    __sanitizer_finish_switch_fiber(NULL, &from->comer->stack, &from->comer->stack_bytes);
}

#endif

/* Mapping a stack and touching its pages costs as much as several frames. */
static _Atomic(void *) spare_stacks[SPARE_STACKS];

static void *take_stack(void) {
    void *stack = NULL;
    for (uint32_t index = 0; index < SPARE_STACKS && stack == NULL; index++) {
        stack = atomic_exchange(&spare_stacks[index], NULL);
    }
    if (stack == NULL) {
        stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
        g_assert(stack != MAP_FAILED);
        mprotect(stack, GUARD_BYTES, PROT_NONE);
        madvise(stack, STACK_BYTES, MADV_NOHUGEPAGE);
    }
    return stack;
}

static void give_back_stack(void *stack) {
    ASAN_UNPOISON_MEMORY_REGION(stack, STACK_BYTES);
    for (uint32_t index = 0; index < SPARE_STACKS && stack != NULL; index++) {
        stack = atomic_exchange(&spare_stacks[index], stack);
    }
    if (stack != NULL) {
        munmap(stack, STACK_BYTES);
    }
}

struct lsk_fiber *lsk_fiber_new(void (*entry)(void *context), void *context) {
    struct lsk_fiber *fiber = g_new(struct lsk_fiber, 1);
    *fiber = (struct lsk_fiber){
        .inside = {.stack = take_stack(), .stack_bytes = STACK_BYTES, .is_new = true},
        .entry = entry,
        .context = context,
    };
    return fiber;
}

void lsk_fiber_free(struct lsk_fiber *fiber) {
    if (fiber != NULL) {
        give_back_stack((void *)fiber->inside.stack);
        g_free(fiber);
    }
}

void lsk_fiber_resume(struct lsk_fiber *fiber) {
    fiber->home = &fiber->outside;
    change_stack(&fiber->outside, &fiber->inside);
}

void lsk_fiber_yield(struct lsk_fiber *fiber) {
    change_stack(&fiber->inside, fiber->home);
}

void lsk_fiber_pass(struct lsk_fiber *fiber, struct lsk_fiber *next) {
    next->home = fiber->home;
    change_stack(&fiber->inside, &next->inside);
}
