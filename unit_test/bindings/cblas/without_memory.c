/* The standard names cannot report a lack of memory, so they must work without any. */
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <weft/cblas.h>

#include "support/testing.h"

enum { SIDE = 600, COUNT = SIDE * SIDE };

static double ones[COUNT], c[COUNT];
static float narrow_ones[COUNT], narrow_c[COUNT];

static bool all_are(const double *x, int count, double value) {
  while (count > 0 && x[count - 1] == value) count--;
  return count == 0;
}

/* Returns the number of the first call that went wrong, or 0. */
static int make_calls(void) {
  const CBLAS_TRANSPOSE no = CblasNoTrans;
  cblas_dgemm(CblasColMajor, no, no, SIDE, SIDE, SIDE, 1, ones, SIDE, ones, SIDE, 0, c, SIDE);
  if (!all_are(c, COUNT, SIDE)) return 1;
  for (int n = 40; n < 100; n += 4) { /* for teams of other sizes */
    cblas_dgemm(CblasColMajor, no, no, n, n, n, 1, ones, n, ones, n, 0, c, n);
    if (!all_are(c, n * n, n)) return 7;
  }
  cblas_sgemm(CblasRowMajor, CblasTrans, no, 99, 99, SIDE, 1, narrow_ones, 99, narrow_ones, 99, 0,
              narrow_c, 99);
  if (narrow_c[99 * 99 - 1] != SIDE) return 2;
  if (cblas_ddot(COUNT, ones, 1, ones, 1) != COUNT || cblas_dnrm2(COUNT, ones, 1) != SIDE ||
      cblas_dasum(COUNT / 2, ones, 2) * 2 != COUNT)
    return 3;
  cblas_dgemv(CblasRowMajor, no, 60, 6000, 1, ones, 6000, ones, 1, 0, c, 1);
  if (!all_are(c, 60, 6000)) return 4;
  cblas_dcopy(COUNT, ones, 1, c, 1);
  cblas_dtrsv(CblasColMajor, CblasLower, no, CblasNonUnit, SIDE, ones, SIDE, c, 1);
  if (c[0] != 1 || !all_are(c + 1, SIDE - 1, 0)) return 5;
  const int ten = 10;
  const double one = 1, *inputs[] = {ones, ones};
  cblas_dgemm_batch(CblasColMajor, &no, &no, &ten, &ten, &ten, &one, inputs, &ten, inputs, &ten,
                    &one, (double *[]){c + 1100, c + 1000}, &ten, 1, &(int){2});
  return all_are(c + 1000, 200, 11) ? 0 : 6;
}

/* Takes all the address space and all the heap, and then gives back this much of the first. */
static void leave_only(size_t bytes) {
  void *spared = bytes ? mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : NULL;
  long pages = 0;
  char text[64] = "";
  FILE *sizes = fopen("/proc/self/statm", "r");
  if (sizes && fgets(text, sizeof text, sizes)) pages = strtol(text, NULL, 10);
  if (sizes) fclose(sizes);
  setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)(pages * sysconf(_SC_PAGESIZE)), RLIM_INFINITY});
  static void *volatile taken;
  for (size_t size = 1 << 20; size >= 16; size -= size > 1024 ? size / 2 : 16) {
    while ((taken = malloc(size))) continue;
  }
  if (spared) munmap(spared, bytes);
}

static void run_with_only(size_t bytes, bool after_a_first_call, const char *precision) {
  char text[32];
  snprintf(text, sizeof text, "%zu", bytes);
  const pid_t child = fork();
  if (child == 0) { /* a new program, since the child of a fork would start no threads */
    setenv("WEFT_NUM_THREADS", "4", 1), setenv("WEFT_PRECISION", precision, 1);
    execl("/proc/self/exe", "starved", text, after_a_first_call ? "warm" : "cold", NULL);
    _exit(100);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  if (status != 0) FAIL("with %zu bytes left, the status is %#x", bytes, status);
}

TEST(every_kind_of_call_runs_with_little_memory_or_none) {
  for (int warm = 0; warm < 2; warm++) {
    run_with_only(0, warm, "full");
    run_with_only(512 << 10, warm, "full");
    run_with_only(512 << 10, warm, "tf32");
    run_with_only(7 << 20, warm, "full"); /* enough for workspace, but not for threads */
  }
  setenv("OMP_STACKSIZE", "512 M", 1);
  run_with_only(200 << 20, false, "full");
}

int main(int count, char **arguments) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_kind_of_call_runs_with_little_memory_or_none)};
  if (count < 3) return cmocka_run_group_tests(tests, NULL, NULL);
  for (int i = 0; i < COUNT; i++) ones[i] = narrow_ones[i] = 1;
  if (strcmp(arguments[2], "warm") == 0 && cblas_ddot(COUNT, ones, 1, ones, 1) != COUNT) return 99;
  leave_only(strtoul(arguments[1], NULL, 10));
  return make_calls();
}
