/* When kernels are generated, what they take, and what happens when they cannot be. The cache lasts
   as long as its process, so each test has a process of its own. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/host/generator/refusal.h"
#include "support/paths.h"

enum { LONGEST = 47, ELEMENTS = 1 << 16, CAP_BYTES = 64 << 20 };

static weft_space *space;
static double ones[ELEMENTS], c[ELEMENTS];

static void in_child(void (*check)(void)) {
  fflush(NULL);
  const pid_t child = fork();
  if (child == 0) {
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    alarm(300);
    check();
    _exit(0);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

static void run_alone(const char *settings, void (*check)(void)) {
  for (int e = 0; e < ELEMENTS; e++) ones[e] = 1;
  space = open_space("serial,%s", settings);
  if (strstr(weft_space_settings(space), "isa=generic")) skip();
  in_child(check);
  weft_space_destroy(space);
}

#define TEST_ALONE(name, settings)                  \
  static void name##_alone(void);                   \
  TEST(name) { run_alone(settings, name##_alone); } \
  static void name##_alone(void)

static weft_view batch(const double *data, int64_t count, int64_t rows, int64_t columns) {
  return weft_batch(data, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, count, rows, columns);
}

static void multiply(int64_t count, int64_t m, int64_t n, int64_t k) {
  const int64_t last = count * m * n - 1;
  c[0] = c[last] = 1;
  assert_ok(weft_gemm(space, weft_real(1), batch(ones, count, m, k), batch(ones, count, k, n),
                      weft_real(1), batch(c, count, m, n)));
  assert_true(c[0] == (double)k + 1 && c[last] == (double)k + 1);
}

static const char *planned_kernel(int64_t count, int64_t m, int64_t n, int64_t k) {
  return plan_info_of(space, batch(NULL, count, m, k), batch(NULL, count, k, n),
                      batch(NULL, count, m, n))
      .kernel;
}

/* Executable memory that is no file's. */
typedef struct {
  unsigned long bytes, mappings;
} code_in_use;

static code_in_use measure_code(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  assert_non_null(maps);
  code_in_use found = {0, 0};
  for (char line[4096], *rest; fgets(line, sizeof line, maps);) {
    const unsigned long begin = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
    assert_false(rest[2] == 'w' && rest[3] == 'x');
    if (rest[3] == 'x' && !strpbrk(rest, "/[")) found.bytes += end - begin, found.mappings++;
  }
  fclose(maps);
  return found;
}

TEST_ALONE(shapes_that_come_once_get_no_code, "") {
  for (int64_t shape = 0; shape < (int64_t)LONGEST * LONGEST * LONGEST; shape++)
    multiply(1, 1 + shape % LONGEST, 1 + shape / LONGEST % LONGEST, 1 + shape / LONGEST / LONGEST);
  assert_int_equal(measure_code().bytes, 0);
}

TEST_ALONE(a_shape_gets_code_once_its_work_repays_it, "") {
  for (int call = 0; call < 100; call++) multiply(1, 5, 4, 3);
  assert_int_equal(measure_code().bytes, 0);
  for (int call = 0; call < 100000; call++) multiply(1, 5, 4, 3);
  assert_int_equal(measure_code().bytes, sysconf(_SC_PAGESIZE));
}

static void multiply_at_length(void) {
  for (int call = 0; call < 3000; call++) multiply(300, 9, 11, 13);
}

TEST_ALONE(a_plan_has_code_at_once_and_a_race_follows_its_work, "") {
  assert_string_equal(planned_kernel(300, 9, 11, 13), "generated");
  multiply_at_length();
  assert_string_equal(planned_kernel(300, 9, 11, 13), "raced");
}

/* The threads' kernel is for half of the matrix. */
TEST_ALONE(a_plan_describes_the_kernel_that_its_threads_run, "") {
  space = open_space("num_threads=2");
  for (int call = 0; call < 1000; call++) multiply(1, 100, 100, 100);
  assert_string_equal(planned_kernel(1, 100, 100, 100), "raced");
}

TEST_ALONE(racing_can_be_turned_off, "gemm_race=0") {
  multiply_at_length();
  assert_string_equal(planned_kernel(300, 9, 11, 13), "generated");
}

TEST_ALONE(generating_can_be_turned_off, "gemm_generate=0") {
  multiply_at_length();
  assert_string_equal(planned_kernel(300, 9, 11, 13), "compiled");
  assert_int_equal(measure_code().bytes, 0);
}

TEST_ALONE(a_refusal_of_executable_memory_is_silent, "gemm_generate=1") {
  assert_true(refuse_protections(PROT_EXEC));
  errno = 0;
  multiply(3, 2, 2, 2);
  assert_int_equal(errno, 0);
  assert_string_equal(captured_stderr(multiply_at_length), "");
  assert_string_equal(planned_kernel(300, 9, 11, 13), "compiled");
}

TEST_ALONE(no_page_needs_to_be_writable_and_executable_at_once, "") {
  assert_true(refuse_protections(PROT_WRITE | PROT_EXEC));
  multiply_at_length();
  assert_string_equal(planned_kernel(300, 9, 11, 13), "raced");
}

TEST_ALONE(a_full_cache_keeps_its_kernels_and_its_caps, "gemm_generate=1") {
  for (int64_t shape = 0; shape < (int64_t)27 * 27 * 27; shape++)
    multiply(1, 1 + shape % 27, 1 + shape / 27 % 27, 1 + shape / 27 / 27);
  assert_in_range(measure_code().bytes, CAP_BYTES - (1 << 20), CAP_BYTES);
  assert_int_equal(measure_code().mappings, 1);
  assert_string_equal(planned_kernel(1, 2, 2, 1), "generated");
  assert_string_equal(planned_kernel(1, 30, 30, 30), "compiled");
  multiply_at_length();
}

static atomic_bool is_over;

static void *plan_new_shapes(void *unused) {
  for (int64_t shape = 0; !is_over && shape < 4000; shape++)
    planned_kernel(2, 1 + shape % 64, 1 + shape / 64, 5);
  return unused;
}

static void generate_and_use_old_kernels(void) {
  assert_string_equal(planned_kernel(1, 6, 6, 6), "generated");
  multiply(1, 6, 6, 6);
  multiply(1, 7, 7, 7);
}

TEST_ALONE(a_fork_while_another_thread_generates_leaves_a_working_cache, "") {
  assert_string_equal(planned_kernel(1, 7, 7, 7), "generated");
  pthread_t other;
  assert_int_equal(pthread_create(&other, NULL, plan_new_shapes, NULL), 0);
  for (int child = 0; child < 40; child++) in_child(generate_and_use_old_kernels);
  is_over = true;
  pthread_join(other, NULL);
}

TEST_ALONE(perf_is_told_the_names_only_on_request, "") {
  char path[64], line[256] = "";
  snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
  unlink(path);
  planned_kernel(1, 3, 4, 5);
  assert_int_equal(access(path, F_OK), -1);
  space = open_space("serial,perf_map=1");
  planned_kernel(1, 5, 6, 7);
  FILE *map = fopen(path, "r");
  assert_true(map && fgets(line, sizeof line, map));
  fclose(map), unlink(path);
  assert_non_null(strstr(line, " weft_gemm_f64_5x6x7_"));
}

RUN_TESTS(cmocka_unit_test(shapes_that_come_once_get_no_code),
          cmocka_unit_test(a_shape_gets_code_once_its_work_repays_it),
          cmocka_unit_test(a_plan_has_code_at_once_and_a_race_follows_its_work),
          cmocka_unit_test(a_plan_describes_the_kernel_that_its_threads_run),
          cmocka_unit_test(racing_can_be_turned_off),
          cmocka_unit_test(generating_can_be_turned_off),
          cmocka_unit_test(a_refusal_of_executable_memory_is_silent),
          cmocka_unit_test(no_page_needs_to_be_writable_and_executable_at_once),
          cmocka_unit_test(a_full_cache_keeps_its_kernels_and_its_caps),
          cmocka_unit_test(a_fork_while_another_thread_generates_leaves_a_working_cache),
          cmocka_unit_test(perf_is_told_the_names_only_on_request))
