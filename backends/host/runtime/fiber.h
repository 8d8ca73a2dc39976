/* Fibers: stacks that one thread switches between. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_FIBER_H
#define WEFT_BACKENDS_HOST_RUNTIME_FIBER_H

#include "core/support.h"

/* swapcontext() is used only where Weft has no switch of its own: it makes a system call, and takes
   fifty times as long. */
#if !defined(__x86_64__) && !defined(__aarch64__)
#define WEFT_PORTABLE_FIBERS
#endif
#ifdef WEFT_PORTABLE_FIBERS
#include <ucontext.h>
#endif

typedef struct weft_fiber weft_fiber;
struct weft_fiber {
#ifdef WEFT_PORTABLE_FIBERS
  ucontext_t registers;
#else
  void *registers; /* the stack pointer; the other registers are pushed there */
#endif
  void (*entry)(weft_fiber *self);
  const void *stack; /* its lowest address */
  size_t stack_bytes;
  weft_fiber *resumer; /* kept only for AddressSanitizer */
};

/* The fiber will start in `entry`, which must end with weft_fiber_leave(). `stack` and its size are
   multiples of 16. The thread's own stack needs only a weft_fiber of zeros. */
void weft_fiber_prepare(weft_fiber *fiber, char *stack, size_t stack_bytes,
                        void (*entry)(weft_fiber *self));

/* Returns when another fiber switches back to `from`. */
void weft_fiber_switch(weft_fiber *from, weft_fiber *to);

__attribute__((noreturn)) void weft_fiber_leave(weft_fiber *from, weft_fiber *to);

/* Makes the fiber's stack plain memory again, though the fiber may have been left unfinished. */
void weft_fiber_forget(const weft_fiber *fiber);

#endif
