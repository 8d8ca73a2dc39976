#include "backends/host/runtime/reserve.h"

#include <pthread.h>

#include "core/support.h"

/* Enough for one thread's GEMM, and for a sum of the 2^31 elements that a standard name allows. */
static _Alignas(WEFT_CACHE_LINE) char reserve[13 << 20];
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* The thread that held the reserve does not exist in the child of a fork. */
static void free_in_child(void) { pthread_mutex_init(&turn, NULL); }

__attribute__((constructor)) static void keep_reserve_usable_after_fork(void) {
  pthread_atfork(NULL, NULL, free_in_child);
}

char *weft_reserve_take(int64_t bytes) {
  if (bytes > (int64_t)sizeof reserve) return NULL;
  pthread_mutex_lock(&turn);
  return reserve;
}

void weft_reserve_give_back(void) { pthread_mutex_unlock(&turn); }
