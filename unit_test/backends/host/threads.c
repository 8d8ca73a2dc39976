/* The OpenMP space inside someone else's process. */
#include <dirent.h>
#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/openmp/ledger.h"
#include "support/testing.h"

enum { SIDE = 256, CALLERS = 8 };
static weft_space *space;
static weft_gemm_plan *shared_plan;

static weft_view square(const double *data) {
  return weft_matrix(data, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, SIDE, SIDE);
}

/* `value` times ones, through the shared plan if there is one. It makes no cmocka call, so any
   thread may run it. */
static bool multiplies(double value) {
  const ptrdiff_t count = (ptrdiff_t)SIDE * SIDE;
  double *a = malloc(3 * (size_t)count * sizeof *a), *b = a + count, *c = b + count;
  for (int i = 0; i < count; i++) a[i] = value, b[i] = 1, c[i] = -1;
  bool right =
      (shared_plan ? weft_gemm_plan_run(shared_plan, weft_real(1), a, b, weft_real(0), c)
                   : weft_gemm(space, weft_real(1), weft_transpose(square(a)),
                               weft_transpose(square(b)), weft_real(0), square(c))) == WEFT_OK;
  for (int i = 0; i < count; i++) right &= c[i] == SIDE * value;
  free(a);
  return right;
}

static void *call_often(void *slot) {
  int *number = slot, right = 1;
  for (int i = 0; i < 5; i++) right &= multiplies(*number);
  *number = right;
  return NULL;
}

static void call_from_many_threads(void) {
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, 128 << 10);
  pthread_t threads[CALLERS];
  int slots[CALLERS];
  for (int t = 0; t < CALLERS; t++) {
    slots[t] = t + 2;
    assert_int_equal(pthread_create(&threads[t], &small_stack, call_often, &slots[t]), 0);
  }
  for (int t = 0; t < CALLERS; t++) pthread_join(threads[t], NULL);
  for (int t = 0; t < CALLERS; t++) assert_int_equal(slots[t], 1);
  pthread_attr_destroy(&small_stack);
}

TEST(many_callers_share_a_space_and_a_plan) {
  space = open_space("openmp,num_threads=2");
  call_from_many_threads();
  assert_ok(weft_gemm_plan_create(space, weft_transpose(square(NULL)), weft_transpose(square(NULL)),
                                  square(NULL), &shared_plan));
  call_from_many_threads();
  weft_gemm_plan_destroy(shared_plan);
  shared_plan = NULL;
  weft_space_destroy(space);
}

/* The threads of this process; with `cpus`, only those allowed that many. */
static int count_threads(int cpus) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  for (const struct dirent *entry = readdir(tasks); entry; entry = readdir(tasks)) {
    cpu_set_t mask;
    const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
    count += id > 0 && sched_getaffinity(id, sizeof mask, &mask) == 0 &&
             (!cpus || CPU_COUNT(&mask) == cpus);
  }
  closedir(tasks);
  return count;
}

static int own_cpus(void) {
  cpu_set_t mask;
  sched_getaffinity(0, sizeof mask, &mask);
  return CPU_COUNT(&mask);
}

TEST(a_call_in_a_parallel_region_starts_no_threads) {
  space = open_space("openmp,num_threads=16");
  omp_set_max_active_levels(2);
  int right = 0, before = 0, after = 0;
#pragma omp parallel num_threads(2) reduction(+ : right)
  {
#pragma omp single
    before = count_threads(0);
    right += multiplies(3);
#pragma omp critical
    after = count_threads(0) > after ? count_threads(0) : after;
  }
  assert_int_equal(right, 2);
  assert_true(after <= before);
  weft_space_destroy(space);
}

TEST(short_calls_leave_the_threads_alone_for_a_while_after_threads_have_lost_time) {
  const int64_t millisecond = 1000000, now = 1000 * millisecond, short_call = 50000;
  weft_ledger ledger = {0};
  weft_ledger_enter(&ledger, 3000 * millisecond, now);
  weft_ledger_enter(&ledger, -4 * millisecond, now); /* one interruption is forgiven */
  assert_true(weft_ledger_allows(&ledger, (double)short_call, now));
  for (int region = 0; region < 5; region++) weft_ledger_enter(&ledger, -4 * millisecond, now);
  assert_false(weft_ledger_allows(&ledger, (double)short_call, now + 40 * millisecond));
  assert_true(weft_ledger_allows(&ledger, 200.0 * (double)millisecond, now));
  weft_ledger_enter(&ledger, -60000 * millisecond, now); /* as when the process was stopped */
  assert_true(weft_ledger_allows(&ledger, (double)short_call, now + 1000 * millisecond));
}

TEST(a_forked_child_neither_hangs_nor_errs) {
  space = open_space("openmp,num_threads=4");
  assert_true(multiplies(1));
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(multiplies(5) ? 0 : 1);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  weft_space_destroy(space);
}

TEST(workers_get_their_own_rounding_mode_back) {
  space = open_space("openmp,num_threads=2");
  assert_true(multiplies(1));
  fesetround(FE_DOWNWARD);
  const bool right = multiplies(2);
  fesetround(FE_TONEAREST);
  int nearest = 0;
#pragma omp parallel num_threads(2) reduction(+ : nearest)
  {
    volatile double one = 1, tiny = 0x1p-60;
    nearest += one - tiny == 1;
  }
  assert_true(right);
  assert_int_equal(nearest, 2);
  weft_space_destroy(space);
}

TEST(binding_moves_workers_until_the_space_is_destroyed) {
  const int cpus = own_cpus();
  if (weft_space_create("openmp,env=0,num_threads=2,bind=close", &space) ==
      WEFT_ERROR_UNSUPPORTED) {
    assert_non_null(strstr(weft_last_error(), "hwloc"));
    return;
  }
  weft_space *plain = open_space("openmp");
  const int cores = weft_space_num_threads(plain);
  weft_space_destroy(plain);
  assert_true(multiplies(1));
  assert_int_equal(own_cpus(), cpus);
  if (cores > 1) assert_true(count_threads(cpus) < count_threads(0));
  weft_space_destroy(space);
  assert_int_equal(count_threads(cpus), count_threads(0));
}

TEST(workers_get_back_their_own_mask_and_not_the_creators) {
  cpu_set_t all, one;
  sched_getaffinity(0, sizeof all, &all);
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  space = open_space("openmp,num_threads=2,bind=%s", WEFT_HAS_HWLOC ? "close" : "none");
  sched_setaffinity(0, sizeof all, &all);
  assert_true(multiplies(1));
  weft_space_destroy(space);
  assert_int_equal(count_threads(CPU_COUNT(&all)), count_threads(0));
}

/* Run by a new thread, which has no OpenMP workers yet. */
static void *count_workers_when_throttled(void *started) {
  omp_set_num_threads(1);
  const int before = count_threads(0);
  *(int *)started = multiplies(1) ? count_threads(0) - before : -1;
  return NULL;
}

TEST(an_automatic_count_follows_a_later_omp_set_num_threads) {
  space = open_space("openmp");
  pthread_t thread;
  int started = -1;
  assert_int_equal(pthread_create(&thread, NULL, count_workers_when_throttled, &started), 0);
  pthread_join(thread, NULL);
  assert_int_equal(started, 0);
  weft_space_destroy(space);
}

/* What this program prints when it is started as `env <prefix> threads <settings>`. */
static void assert_child_prints(const char *prefix, const char *settings, const char *wanted) {
  char command[512], text[64] = "";
  snprintf(command, sizeof command, "env %s /proc/%d/exe '%s' 2>/dev/null", prefix, (int)getpid(),
           settings);
  FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c) */
  assert_non_null(fgets(text, sizeof text, output));
  assert_int_equal(pclose(output), 0);
  assert_string_equal(text, wanted);
}

static int describe_process(const char *settings) {
  if (weft_space_create(settings, &space) != WEFT_OK || !multiplies(1)) return 1;
  printf("%d threads", weft_space_num_threads(space));
  if (strstr(settings, "num_threads")) printf(", %d on one CPU", count_threads(1));
  weft_space_destroy(space);
  return 0;
}

TEST(the_default_thread_count_follows_openmp_and_then_the_mask) {
  char all[32], pinned[32];
  space = open_space("openmp");
  snprintf(all, sizeof all, "%d threads", weft_space_num_threads(space));
  assert_in_range(weft_space_num_threads(space), 1, own_cpus());
  weft_space_destroy(space);
  snprintf(pinned, sizeof pinned, "taskset -c %d", sched_getcpu());

#ifndef KMP_VERSION_MAJOR /* LLVM's runtime aborts any program on these two */
  assert_child_prints("OMP_NUM_THREADS=", "", all);
  assert_child_prints("OMP_NUM_THREADS=lots", "", all);
#endif
  assert_child_prints("OMP_PROC_BIND=close OMP_PLACES=cores", "", all);
  assert_child_prints("OMP_NUM_THREADS=5,2", "", "5 threads");
  assert_child_prints("OMP_NUM_THREADS=5 WEFT_NUM_THREADS=3", "", "3 threads");
  assert_child_prints("OMP_THREAD_LIMIT=2 WEFT_NUM_THREADS=3", "", "2 threads");
  assert_child_prints(pinned, "", "1 threads");
  assert_child_prints(pinned, WEFT_HAS_HWLOC ? "num_threads=3,bind=spread" : "num_threads=3",
                      "3 threads, 3 on one CPU");
}

int main(int argc, char **argv) {
  if (argc > 1) return describe_process(argv[1]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(binding_moves_workers_until_the_space_is_destroyed),
      cmocka_unit_test(workers_get_back_their_own_mask_and_not_the_creators),
      cmocka_unit_test(an_automatic_count_follows_a_later_omp_set_num_threads),
      cmocka_unit_test(a_call_in_a_parallel_region_starts_no_threads),
      cmocka_unit_test(
          short_calls_leave_the_threads_alone_for_a_while_after_threads_have_lost_time),
      cmocka_unit_test(a_forked_child_neither_hangs_nor_errs),
      cmocka_unit_test(workers_get_their_own_rounding_mode_back),
      cmocka_unit_test(many_callers_share_a_space_and_a_plan),
      cmocka_unit_test(the_default_thread_count_follows_openmp_and_then_the_mask)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
