/* The space that the standard names run on. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "bindings/cblas/face.h"
#include "bindings/cblas/threads.h"

static weft_space *space;

static const weft_direct no_kernels;
_Atomic(const weft_direct *) weft_cblas_direct = &no_kernels;

/* Heap that is held from loading to the first call, so that a space can be made however little is
   left by then. */
static void *held_for_space;

__attribute__((constructor)) static void hold_memory_for_space(void) {
  enum { SPACE_BYTES = 64 << 10 };
  if (!space) held_for_space = malloc(SPACE_BYTES);
}

static void open_space(void) {
  free(held_for_space);
  held_for_space = NULL;
  weft_space_create_lenient("check_overlap=0", &space);
  const weft_direct *direct =
      weft_space_serve_cblas(space, WEFT_DIRECT_LAYOUT, weft_cblas_most_threads);
  if (direct) weft_cblas_direct = direct;
}

weft_space *weft_cblas_space(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_space);
  return space;
}

void weft_cblas_report(const char *routine, const char *reason) {
  fprintf(stderr, "weft: error: %s did not run, and its output is unchanged: %s\n", routine,
          space ? reason : "out of memory at the first call");
}
