#include "bindings/cblas/threads.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/support.h"

typedef int counter(void);

/* Python loads a BLAS privately, where a plain dlsym() does not look. A library that has the
   function is kept open, so that the function stays. */
static counter *find_loaded(const char *name) {
  static const char *const libraries[] = {"libblas.so.3", "libcblas.so.3", "libopenblas.so.0",
                                          "libmkl_rt.so.2"};
  void *found = dlsym(RTLD_DEFAULT, name);
  for (int i = 0; !found && i < WEFT_COUNT_OF(libraries); i++) {
    void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
    found = library ? dlsym(library, name) : NULL;
    if (library && !found) dlclose(library);
  }
  return (counter *)found;
}

static int64_t count_in(const char *variable) {
  const char *text = getenv(variable);
  const long count = text ? strtol(text, NULL, 10) : 0;
  return count > 0 ? min_i64(count, INT_MAX) : INT_MAX;
}

static _Atomic(counter *) of_openblas, of_mkl;
static atomic_bool has_own_pool; /* OpenBLAS runs threads that are not OpenMP's */
static atomic_int of_variables;
static atomic_ullong loads_seen; /* when the libraries were last looked for */

static int count_loads(struct dl_phdr_info *info, size_t size, void *loads) {
  (void)size;
  *(unsigned long long *)loads = info->dlpi_adds;
  return 1;
}

/* Several threads may do this at once. A lock could deadlock with the loader's. */
static void look_for_libraries(void) {
  counter *has_threads = find_loaded("openblas_get_parallel"); /* a serial build always counts 1 */
  of_openblas = has_threads && has_threads() ? find_loaded("openblas_get_num_threads") : NULL;
  has_own_pool = has_threads && has_threads() == 1;
  of_mkl = find_loaded("MKL_Get_Max_Threads");
  of_variables = (int)min_i64(of_openblas ? INT_MAX : count_in("OPENBLAS_NUM_THREADS"),
                              of_mkl ? INT_MAX : count_in("MKL_NUM_THREADS"));
}

int weft_cblas_most_threads(double cycles) {
  unsigned long long loads = 0;
  dl_iterate_phdr(count_loads, &loads);
  if (loads != loads_seen || !of_variables) look_for_libraries(), loads_seen = loads;
  /* OpenMP's threads spin after a call, and so keep cores from the other pool's next call. */
  enum { CYCLES_THAT_REPAY_SPINNING = 1000000 };
  if (has_own_pool && cycles > 0 && cycles < CYCLES_THAT_REPAY_SPINNING) return 1;
  int64_t most = of_variables;
  counter *const counters[] = {of_openblas, of_mkl};
  for (int i = 0; i < WEFT_COUNT_OF(counters); i++) {
    if (counters[i]) most = min_i64(most, counters[i]());
  }
  return (int)max_i64(most, 1);
}
