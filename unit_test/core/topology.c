/* Reading the machine with hwloc. */
#include <errno.h>
#include <sched.h>
#include <stdio.h>

#include "support/testing.h"

static int moves;

/* hwloc's calls come here, since a program's own definition comes before the C library's. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *mask) {
  (void)thread, (void)size, (void)mask;
  moves++;
  errno = EPERM;
  return -1;
}

TEST(reading_the_machine_never_moves_the_caller) {
  weft_space_destroy(open_space("serial"));
  assert_int_equal(moves, 0);
}

/* The manual allows hwloc 2.3. Look a name up in that version's headers before adding it here. */
TEST(only_names_that_the_oldest_allowed_hwloc_has_are_used) {
  static const char known[] =
      " HWLOC_CPUBIND_THREAD HWLOC_OBJ_CORE HWLOC_OBJ_L1CACHE HWLOC_OBJ_L2CACHE HWLOC_OBJ_L3CACHE "
      "HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST hwloc_bitmap_alloc hwloc_bitmap_and "
      "hwloc_bitmap_free hwloc_bitmap_t hwloc_const_bitmap_t hwloc_get_cpubind "
      "hwloc_get_next_obj_covering_cpuset_by_depth hwloc_get_obj_by_type "
      "hwloc_get_type_or_below_depth hwloc_linux_set_tid_cpubind hwloc_obj_t hwloc_obj_type_t "
      "hwloc_set_cpubind hwloc_topology_destroy hwloc_topology_get_allowed_cpuset "
      "hwloc_topology_init hwloc_topology_load hwloc_topology_set_components hwloc_topology_t ";
  FILE *source = fopen(SOURCE_DIR "/core/machine/hwloc.c", "r");
  assert_non_null(source);
  int used = 0;
  char word[100], spaced[104];
  while (fscanf(source, "%*[^A-Za-z0-9_]%99[A-Za-z0-9_]", word) == 1) {
    if (strncmp(word, "hwloc_", 6) != 0 && strncmp(word, "HWLOC_", 6) != 0) continue;
    snprintf(spaced, sizeof spaced, " %s ", word);
    if (!strstr(known, spaced)) FAIL("%s is not known to be in hwloc 2.3", word);
    used++;
  }
  assert_true(feof(source) && used > 0);
  fclose(source);
}

RUN_TESTS(cmocka_unit_test(reading_the_machine_never_moves_the_caller),
          cmocka_unit_test(only_names_that_the_oldest_allowed_hwloc_has_are_used))
