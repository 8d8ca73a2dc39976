#include "backends/host/runtime/fiber.h"

/* AddressSanitizer must be told of each switch. It may be in the program and not in this library,
   so its functions are looked for at load time. */
/* NOLINTBEGIN(*reserved*): the sanitizer's names */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **frames, const void *stack,
                                                          size_t bytes);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *frames, const void **stack,
                                                           size_t *bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *memory, size_t bytes);
/* NOLINTEND(*reserved*) */

static void announce(weft_fiber *from, weft_fiber *to, void **frames) {
  to->resumer = from;
  __sanitizer_start_switch_fiber(frames, to->stack, to->stack_bytes);
}

/* This is also how the bounds of the thread's own stack are learnt. */
static void arrive(weft_fiber *self, void *frames) {
  __sanitizer_finish_switch_fiber(frames, &self->resumer->stack, &self->resumer->stack_bytes);
}

static void begin(weft_fiber *self) {
  if (__sanitizer_finish_switch_fiber) arrive(self, NULL);
  self->entry(self);
}

#ifdef WEFT_PORTABLE_FIBERS
/* makecontext() passes only ints. */
static void begin_at(unsigned high, unsigned low) {
  begin((weft_fiber *)((uintptr_t)high << 32 | low)); /* NOLINT(performance-no-int-to-ptr) */
}

static void prepare_registers(weft_fiber *fiber, char *stack, size_t stack_bytes) {
  getcontext(&fiber->registers);
  fiber->registers.uc_stack = (stack_t){.ss_sp = stack, .ss_size = stack_bytes};
  fiber->registers.uc_link = NULL;
  makecontext(&fiber->registers, (void (*)(void))begin_at, 2, (unsigned)((uintptr_t)fiber >> 32),
              (unsigned)(uintptr_t)fiber);
}

static void swap(weft_fiber *from, weft_fiber *to) {
  swapcontext(&from->registers, &to->registers);
}
#else
/* weft_fiber_swap pushes the registers that a callee must keep, stores the stack pointer, and pops
   another fiber's registers. A new fiber "returns" to weft_fiber_start, which calls the function in
   one saved register with the argument in another. */
__attribute__((visibility("hidden"))) void weft_fiber_swap(void **save, void *load);
__attribute__((visibility("hidden"))) void weft_fiber_start(void);

/* clang-format off */
#define FUNCTION(name, ...)                                                                   \
  __asm__(".pushsection .text\n .p2align 4\n .globl " #name "\n .hidden " #name "\n"          \
          ".type " #name ", %function\n" #name ":\n .cfi_startproc\n" __VA_ARGS__             \
          "\n .cfi_endproc\n .size " #name ", . - " #name "\n .popsection")

#ifdef __x86_64__
enum { SAVED_WORDS = 9, FUNCTION_WORD = 4, ARGUMENT_WORD = 3, RETURN_WORD = 6 };
FUNCTION(weft_fiber_swap,
         "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
         "mov %rsp, (%rdi); mov %rsi, %rsp\n"
         "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
FUNCTION(weft_fiber_start, ".cfi_undefined rip\n mov %r12, %rdi; call *%rbx");
#else
enum { SAVED_WORDS = 20, FUNCTION_WORD = 0, ARGUMENT_WORD = 1, RETURN_WORD = 11 };
FUNCTION(weft_fiber_swap,
         "stp x19, x20, [sp, -160]!; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]\n"
         "stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]\n"
         "stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]\n"
         "stp d14, d15, [sp, 144]\n"
         "mov x2, sp; str x2, [x0]; mov sp, x1\n"
         "ldp d14, d15, [sp, 144]\n"
         "ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]; ldp d12, d13, [sp, 128]\n"
         "ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]\n"
         "ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x19, x20, [sp], 160; ret");
FUNCTION(weft_fiber_start, ".cfi_undefined x30\n mov x0, x20; blr x19");
#endif
/* clang-format on */

static void prepare_registers(weft_fiber *fiber, char *stack, size_t stack_bytes) {
  uintptr_t *saved = (uintptr_t *)(stack + stack_bytes) - SAVED_WORDS;
  saved[FUNCTION_WORD] = (uintptr_t)begin;
  saved[ARGUMENT_WORD] = (uintptr_t)fiber;
  saved[RETURN_WORD] = (uintptr_t)weft_fiber_start;
  saved[RETURN_WORD - 1] = 0; /* the frame pointer, which ends a backtrace */
  fiber->registers = saved;
}

static void swap(weft_fiber *from, weft_fiber *to) {
  weft_fiber_swap(&from->registers, to->registers);
}
#endif

void weft_fiber_prepare(weft_fiber *fiber, char *stack, size_t stack_bytes,
                        void (*entry)(weft_fiber *self)) {
  fiber->entry = entry;
  fiber->stack = stack;
  fiber->stack_bytes = stack_bytes;
  prepare_registers(fiber, stack, stack_bytes);
}

static WEFT_NOINLINE void switch_announced(weft_fiber *from, weft_fiber *to) {
  void *frames = NULL;
  announce(from, to, &frames);
  swap(from, to);
  arrive(from, frames);
}

void weft_fiber_switch(weft_fiber *from, weft_fiber *to) {
  if (WEFT_UNLIKELY(__sanitizer_start_switch_fiber)) {
    switch_announced(from, to);
  } else {
    swap(from, to);
  }
}

void weft_fiber_leave(weft_fiber *from, weft_fiber *to) {
  if (__sanitizer_start_switch_fiber) announce(from, to, NULL);
  swap(from, to);
  __builtin_unreachable();
}

void weft_fiber_forget(const weft_fiber *fiber) {
  const char *top = (const char *)fiber->stack + fiber->stack_bytes;
#ifdef WEFT_PORTABLE_FIBERS
  const char *used = fiber->stack;
#else
  const char *used = fiber->registers;
#endif
  if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(used, (size_t)(top - used));
}
