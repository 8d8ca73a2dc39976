/* For suites that are written once and run on every space. */
#ifndef WEFT_UNIT_TEST_SUPPORT_SPACES_H
#define WEFT_UNIT_TEST_SUPPORT_SPACES_H

#include "support/testing.h"

/* Calls `check` on the CUDA space, or else on serial with each instruction set and on OpenMP with
   2, 3 and 8 threads. `extra` is more settings. */
void for_each_space(const char *extra, void (*check)(weft_space *space));

/* Defines a test whose body runs on each of those. */
#define SPACE_TEST(name)                        \
  static void name##_on(weft_space *space);     \
  TEST(name) { for_each_space("", name##_on); } \
  static void name##_on(weft_space *space)

/* Memory from these lasts until `check` returns, or release_memory() is called. */
void *host_zeros(int64_t bytes);
void *space_zeros(weft_space *space, int64_t bytes);
void *to_space(weft_space *space, const void *data, int64_t bytes);
void *from_space(weft_space *space, const void *data, int64_t bytes);
void release_memory(weft_space *space);

#define BYTES(type, count) ((int64_t)sizeof(type) * (count))

/* Of both signs and many sizes, so that a sum in another order has other bits. */
double *random_doubles(int64_t count);

#define assert_same_bits(x, y) assert_memory_equal(&(x), &(y), sizeof(x))

#endif
