/* libweft_cblas as a plug-in: loaded late, and unloaded. This program does not link it. */
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <weft/cblas.h>

#include "support/testing.h"

enum { SIDE = 200 };

static bool loads_multiplies_and_unloads(void) {
  static double ones[SIDE * SIDE], c[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) ones[i] = 1;
  void *library = dlopen(LIBRARY, RTLD_NOW);
  if (!library) return false;
  __typeof__(cblas_dgemm) *dgemm = (__typeof__(dgemm))dlsym(library, "cblas_dgemm");
  dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, ones, SIDE, ones, SIDE, 0,
        c, SIDE);
  return dlclose(library) == 0 && c[0] == SIDE && c[SIDE * SIDE - 1] == SIDE;
}

static void do_nothing(void *unused) { (void)unused; }

/* It must come first, while Weft is not loaded. The OpenMP runtime is reached by its ABI. */
TEST(a_child_that_loads_weft_after_the_fork_does_not_hang) {
  void *runtime = dlopen("libgomp.so.1", RTLD_NOW);
  if (!runtime) skip();
  void (*parallel)(void (*)(void *), void *, unsigned, unsigned) =
      (__typeof__(parallel))dlsym(runtime, "GOMP_parallel");
  parallel(do_nothing, NULL, 2, 0);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(loads_multiplies_and_unloads() ? 0 : 1);
  }
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

TEST(the_library_stays_loaded_for_its_waiting_threads) {
  assert_true(loads_multiplies_and_unloads());
  assert_non_null(dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD));
}

RUN_TESTS(cmocka_unit_test(a_child_that_loads_weft_after_the_fork_does_not_hang),
          cmocka_unit_test(the_library_stays_loaded_for_its_waiting_threads))
