#include "bindings/cblas/neighbours.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/support.h"

/* The program or shared library that holds an address; NULL in a static program. */
static const struct link_map *object_at(const void *address) {
  Dl_info unused;
  void *object = NULL;
  return address && dladdr1(address, &unused, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

static bool is_library(const struct link_map *object) { return object && object->l_name[0]; }

/* Returns the first definition of `name` in a library or its dependencies, or NULL. */
static void *find_from(const struct link_map *library, const char *name) {
  void *handle = dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
  if (!handle) return NULL;
  void *found = dlsym(handle, name);
  dlclose(handle);
  return found;
}

bool weft_is_programs_own(void (*function)(void)) {
  static const char *const names_of_a_blas[] = {"dsyrk_", "cblas_dsyrk", "dgetrf_", "lsame_"};
  const struct link_map *object = object_at((const void *)function);
  for (int i = 0; is_library(object) && i < WEFT_COUNT_OF(names_of_a_blas); i++) {
    if (object_at(find_from(object, names_of_a_blas[i])) == object) return false;
  }
  return function != NULL;
}

/* Finds a zdotc's convention by calling it with arguments that are safe under both. Read as (n, x,
   incx, y, incy), n is 0 and nothing is read. Read as (result, n, x, incx, y, incy), the product of
   two ones is stored. */
static bool takes_result_first(void *zdotc) {
  typedef void six_addresses(void *, const void *, const void *, const void *, const void *,
                             const void *);
  const int64_t one = 1;
  const double x[2] = {1, 0};
  double first[2] = {0, 0};
  ((six_addresses *)zdotc)(first, &one, x, &one, x, &one);
  return first[0] == 1;
}

/* Whether the BLAS that the caller would reach without this library takes the result's address
   first. */
static bool was_built_for_result_first(const void *caller) {
  const struct link_map *object = object_at(caller);
  void *other = is_library(object) ? find_from(object, "zdotc_") : NULL;
  if (!other || object_at(other) == object_at((const void *)was_built_for_result_first))
    other = dlsym(RTLD_NEXT, "zdotc_");
  return object && other && takes_result_first(other);
}

/* Reads an int from an address that may be invalid. Returns false where a plain read would
   crash. */
static bool try_to_read(uintptr_t address, int *value) {
  const struct iovec to = {value, sizeof *value},
                     from = {(void *)address, sizeof *value}; /* NOLINT(*int-to-ptr) */
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == sizeof *value;
}

static bool is_likely_vector(int n, const void *x, const void *increment, size_t element_bytes) {
  enum { LONGEST_LIKELY_STEP = 1 << 20 };
  int step = 0, unused = 0;
  if (!try_to_read((uintptr_t)increment, &step) || step == 0 || abs_i64(step) > LONGEST_LIKELY_STEP)
    return false;
  const uintptr_t last =
      (uintptr_t)x + (uintptr_t)(((int64_t)n - 1) * abs_i64(step)) * element_bytes;
  return n <= 0 || (try_to_read((uintptr_t)x, &unused) && try_to_read(last, &unused));
}

/* Whether the words make sense as n, x, incx, y and incy. Read by the wrong convention, the
   increments are the first bits of x and y, which are 0 or huge for nearly every number. */
static bool are_likely_arguments(void *const words[5], size_t element_bytes) {
  int n = 0;
  return try_to_read((uintptr_t)words[0], &n) &&
         is_likely_vector(n, words[1], words[2], element_bytes) &&
         is_likely_vector(n, words[3], words[4], element_bytes);
}

static bool find_convention(const void *caller, void *const words[6], size_t element_bytes) {
  const bool by_value = are_likely_arguments(words, element_bytes),
             result_first = are_likely_arguments(words + 1, element_bytes);
  return by_value != result_first ? result_first : was_built_for_result_first(caller);
}

bool weft_passes_result_first(const void *caller, void *const words[6], size_t element_bytes) {
  /* Finding the convention takes many microseconds, so answers are cached. A slot holds a caller's
     address shifted left by one, with the answer in the lowest bit. */
  enum { SLOTS = 1021 };
  static _Atomic uintptr_t known[SLOTS];
  const uintptr_t address = (uintptr_t)caller;
  uintptr_t slot = atomic_load_explicit(&known[address % SLOTS], memory_order_relaxed);
  if (slot >> 1 != address) {
    slot = address << 1 | find_convention(caller, words, element_bytes);
    atomic_store_explicit(&known[address % SLOTS], slot, memory_order_relaxed);
  }
  return slot & 1;
}
