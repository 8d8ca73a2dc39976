#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

weft_space *open_space(const char *format, ...) {
  char settings[256];
  va_list arguments;
  va_start(arguments, format);
  const int used = vsnprintf(settings, sizeof settings, format, arguments);
  va_end(arguments);
  snprintf(settings + used, sizeof settings - (size_t)used, ",env=0");
  weft_space *space = NULL;
  assert_ok(weft_space_create(settings, &space));
  return space;
}

bool has_openmp(void) { return weft_built_space(1) && strcmp(weft_built_space(1), "openmp") == 0; }

enum { SKIPPED = 77 };

bool testing_cuda(void) {
  const char *name = getenv("TEST_SPACE");
  return name && strcmp(name, "cuda") == 0;
}

bool has_tensor_cores(void) {
  if (!testing_cuda()) return false;
  weft_space *space = open_space("cuda,device_id=0,math=tensor");
  const weft_view half = weft_matrix(NULL, WEFT_F16, WEFT_DEVICE, WEFT_ROW_MAJOR, 1, 1);
  weft_gemm_plan *plan = NULL;
  const weft_status status = weft_gemm_plan_create(space, half, half, half, &plan);
  weft_gemm_plan_destroy(plan);
  weft_space_destroy(space);
  return status != WEFT_ERROR_UNSUPPORTED;
}

void skip_without_gpu(void) {
  weft_space *space = NULL;
  if (testing_cuda() && weft_space_create("cuda,env=0", &space) == WEFT_ERROR_UNSUPPORTED &&
      strstr(weft_last_error(), "no GPU")) {
    printf("skipped: %s\n", weft_last_error());
    exit(SKIPPED);
  }
  weft_space_destroy(space);
}

/* Calls `check` on the named space with each instruction set. */
static void for_each_on(const char *name, const char *extra, void (*check)(weft_space *)) {
  static const char *const sets[] = {"generic", "avx2", "avx512", "neon"};
  if (testing_cuda()) {
    weft_space *space = open_space("cuda,device_id=0,%s", extra);
    check(space);
    weft_space_destroy(space);
    return;
  }
  const char *only = getenv("TEST_ISA"), *more = getenv("TEST_SETTINGS");
  int found = 0;
  for (int i = 0; i < COUNT_OF(sets); i++) {
    char settings[256];
    snprintf(settings, sizeof settings, "%s,env=0,isa=%s,num_threads=3,thread_grain=1,%s,%s", name,
             sets[i], more ? more : "", extra);
    weft_space *space = NULL;
    if (only && strcmp(only, sets[i]) != 0) continue;
    if (weft_space_create(settings, &space) == WEFT_ERROR_UNSUPPORTED) continue;
    assert_non_null(space);
    check(space);
    weft_space_destroy(space);
    found++;
  }
  assert_true(found > 0);
}

void for_each_blas_space(const char *extra, void (*check)(weft_space *)) {
  for_each_on("serial", extra, check);
  if (has_openmp() && !testing_cuda()) for_each_on("openmp", extra, check);
}

static void (*dtype_check)(weft_space *, weft_dtype), (*set_check)(weft_space *, type_set);
static unsigned chosen_sets;

static void check_blas_types(weft_space *space) {
  for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) dtype_check(space, dtype);
}

static void check_chosen_sets(weft_space *space) {
  static const type_set sets[] = {
      {WEFT_F32, WEFT_F32, WEFT_F32},    {WEFT_CF32, WEFT_CF32, WEFT_CF32},
      {WEFT_F64, WEFT_F64, WEFT_F64},    {WEFT_CF64, WEFT_CF64, WEFT_CF64},
      {WEFT_F16, WEFT_F16, WEFT_F16},    {WEFT_F16, WEFT_F16, WEFT_F32},
      {WEFT_BF16, WEFT_BF16, WEFT_BF16}, {WEFT_BF16, WEFT_BF16, WEFT_F32},
      {WEFT_I8, WEFT_I8, WEFT_I32},      {WEFT_I8, WEFT_U8, WEFT_I32},
      {WEFT_U8, WEFT_I8, WEFT_I32},      {WEFT_U8, WEFT_U8, WEFT_I32}};
  for (int s = 0; s < COUNT_OF(sets); s++) {
    if (chosen_sets >> s & 1) set_check(space, sets[s]);
  }
}

void for_each_target(const char *extra, void (*check)(weft_space *, weft_dtype)) {
  dtype_check = check;
  for_each_blas_space(extra, check_blas_types);
}

void check_in_child(void (*check)(weft_space *, type_set), weft_space *space, type_set types) {
  if (!getenv("TEST_SETTINGS") || strcmp(weft_space_name(space), "serial") != 0) {
    check(space, types);
    return;
  }
  fflush(NULL);
  const pid_t child = fork();
  if (child == 0) {
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    check(space, types);
    _exit(0);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static void check_type_of_c(weft_space *space, type_set types) { dtype_check(space, types.c); }

static void check_blas_types_in_children(weft_space *space) {
  for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++)
    check_in_child(check_type_of_c, space, (type_set){dtype, dtype, dtype});
}

void for_each_kernel_set(const char *extra, void (*check)(weft_space *, weft_dtype)) {
  dtype_check = check;
  for_each_on("serial", extra, check_blas_types_in_children);
}

void for_each_type_set(const char *extra, unsigned sets, void (*check)(weft_space *, type_set)) {
  set_check = check;
  chosen_sets = sets;
  for_each_blas_space(extra, check_chosen_sets);
}

bool is_identical(double x, double y) {
  return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}

static uint64_t state = 20261225;

void seed_random(uint64_t seed) { state = seed; }

int64_t random_between(int64_t low, int64_t high) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)((state >> 24) % (uint64_t)(high - low + 1));
}

const char *captured_stderr(void (*work)(void)) {
  static char text[4096];
  FILE *file = tmpfile();
  assert_non_null(file);
  const int original = dup(STDERR_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  work();
  dup2(original, STDERR_FILENO);
  close(original);
  rewind(file);
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  return text;
}
