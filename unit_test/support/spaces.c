#include "support/spaces.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ALLOCATIONS = 4096 };

static weft_view allocations[MOST_ALLOCATIONS];
static int allocation_count;

void release_memory(weft_space *space) {
  while (allocation_count > 0) assert_ok(weft_view_free(space, allocations[--allocation_count]));
}

void for_each_space(const char *extra, void (*check)(weft_space *)) {
  static const char *const spaces[] = {"cuda",
                                       "serial,isa=generic",
                                       "serial,isa=avx2",
                                       "serial,isa=avx512",
                                       "serial,isa=neon",
                                       "openmp,num_threads=2",
                                       "openmp,num_threads=3",
                                       "openmp,num_threads=8"};
  int found = 0;
  for (int i = !testing_cuda(); i < (testing_cuda() ? 1 : COUNT_OF(spaces)); i++) {
    char settings[256];
    snprintf(settings, sizeof settings, "%s,env=0,%s", spaces[i], extra);
    weft_space *space = NULL;
    const weft_status status = weft_space_create(settings, &space);
    if (status == WEFT_ERROR_UNSUPPORTED && i > 0) continue;
    assert_ok(status);
    check(space);
    assert_ok(weft_fence(space));
    release_memory(space);
    weft_space_destroy(space);
    found++;
  }
  assert_true(found > 0);
}

void *space_zeros(weft_space *space, int64_t bytes) {
  assert_true(allocation_count < MOST_ALLOCATIONS);
  assert_ok(weft_view_allocate(space, "a test's", WEFT_U8, weft_space_memory(space), WEFT_ROW_MAJOR,
                               1, &bytes, &allocations[allocation_count]));
  return allocations[allocation_count++].data;
}

void *host_zeros(int64_t bytes) {
  weft_space *serial = open_space("serial");
  void *data = space_zeros(serial, bytes);
  weft_space_destroy(serial);
  return data;
}

void *to_space(weft_space *space, const void *data, int64_t bytes) {
  void *copy = space_zeros(space, bytes);
  assert_ok(weft_deep_copy(space, weft_vector(copy, WEFT_U8, weft_space_memory(space), bytes),
                           weft_vector(data, WEFT_U8, WEFT_HOST, bytes)));
  return copy;
}

void *from_space(weft_space *space, const void *data, int64_t bytes) {
  void *copy = host_zeros(bytes);
  assert_ok(weft_deep_copy(space, weft_vector(copy, WEFT_U8, WEFT_HOST, bytes),
                           weft_vector(data, WEFT_U8, weft_space_memory(space), bytes)));
  return copy;
}

double *random_doubles(int64_t count) {
  double *x = host_zeros(BYTES(double, count));
  for (int64_t i = 0; i < count; i++) {
    x[i] = ldexp((double)random_between(-999999, 999999) / 7, (int)random_between(-30, 0));
  }
  return x;
}
