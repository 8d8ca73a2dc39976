/* cmocka, and what every suite adds to it. */
#ifndef WEFT_UNIT_TEST_SUPPORT_TESTING_H
#define WEFT_UNIT_TEST_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

/* cmocka needs the headers above before it. */
#include <cmocka.h>

#include "support/dtypes.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define LIST(...) ((const int64_t[]){__VA_ARGS__})

/* Defines a test, in a form that RUN_TESTS can list. */
#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(...)                                \
  int main(void) {                                    \
    const struct CMUnitTest tests[] = {__VA_ARGS__};  \
    return cmocka_run_group_tests(tests, NULL, NULL); \
  }

/* fail_msg() does not return, but cmocka does not tell the compiler so. */
#define FAIL(...)          \
  do {                     \
    fail_msg(__VA_ARGS__); \
    abort();               \
  } while (0)

#define assert_ok(call)                                                     \
  do {                                                                      \
    if ((call) != WEFT_OK) FAIL("%s failed: %s", #call, weft_last_error()); \
  } while (0)

/* The same, and then waits for its results. */
#define assert_done(space, call)  \
  do {                            \
    assert_ok(call);              \
    assert_ok(weft_fence(space)); \
  } while (0)

/* The call returns `status`, with a message that contains `text`. */
#define assert_fails(call, status, text)                                                        \
  do {                                                                                          \
    assert_int_equal(call, status);                                                             \
    if (!strstr(weft_last_error(), text)) FAIL("\"%s\" lacks \"%s\"", weft_last_error(), text); \
  } while (0)
#define assert_refused(call, text) assert_fails(call, WEFT_ERROR_ARGUMENT, text)

/* A space that ignores the environment. The settings are a printf format. */
__attribute__((format(printf, 1, 2))) weft_space *open_space(const char *format, ...);

bool has_openmp(void);

/* TEST_SPACE=cuda runs a suite on CUDA, and anything else on the host spaces. */
bool testing_cuda(void);

/* Whether that is so, and the GPU has them. */
bool has_tensor_cores(void);

/* Exits with 77, which CTest shows as skipped, if CUDA is to be tested and there is no GPU. */
void skip_without_gpu(void);

#define RUN_SPACE_TESTS(...)                          \
  int main(void) {                                    \
    skip_without_gpu();                               \
    const struct CMUnitTest tests[] = {__VA_ARGS__};  \
    return cmocka_run_group_tests(tests, NULL, NULL); \
  }

/* Calls `check` on each host space of the build, with each instruction set of the CPU. Spaces with
   threads get three, and wake them for any work at all. `extra` and TEST_SETTINGS are more
   settings. If CUDA is being tested, that is the one space instead. */
void for_each_blas_space(const char *extra, void (*check)(weft_space *space));

/* The same, with each of the chosen types of GEMM. */
typedef struct {
  weft_dtype a, b, c;
} type_set;
enum { SINGLE_TYPES = 0x3, BLAS_TYPES = 0xF, HALF_TYPES = 0xF0, INTEGER_TYPES = 0xF00 };
void for_each_type_set(const char *extra, unsigned sets,
                       void (*check)(weft_space *space, type_set types));

/* The same, with each BLAS type. */
void for_each_target(const char *extra, void (*check)(weft_space *space, weft_dtype dtype));

/* The same on the serial space alone. */
void for_each_kernel_set(const char *extra, void (*check)(weft_space *space, weft_dtype dtype));

/* For a check with so many shapes that it would fill the cache of generated kernels. Under
   TEST_SETTINGS, a serial space's check runs in a child process. */
void check_in_child(void (*check)(weft_space *, type_set), weft_space *space, type_set types);

/* The same bits, except that every NaN is the same. */
bool is_identical(double x, double y);

/* A fixed sequence, from `low` to `high` inclusive. */
int64_t random_between(int64_t low, int64_t high);
void seed_random(uint64_t seed);

/* What `work` writes to stderr. The text stands until the next call. */
const char *captured_stderr(void (*work)(void));

#endif
