/* The CPU quota, read from made-up copies of /proc and /sys. */
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "core/machine/machine.h"
#include "support/testing.h"

static char root[32];

static int make_root(void **state) {
  (void)state;
  snprintf(root, sizeof root, "quota-XXXXXX");
  return mkdtemp(root) == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where) {
  (void)status, (void)kind, (void)where;
  return remove(path);
}

static int remove_root(void **state) {
  (void)state;
  return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *name, const char *text) {
  char path[256];
  snprintf(path, sizeof path, "%s/%s", root, name);
  for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(path, 0700);
    *slash = '/';
  }
  FILE *file = fopen(path, "w");
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

TEST(version_2_takes_the_least_quota_above_the_process) {
  assert_int_equal(weft_machine_quota(root), 0);
  write_file("proc/self/cgroup", "0::/jobs/one\n");
  write_file("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  assert_int_equal(weft_machine_quota(root), 0);
  write_file("sys/fs/cgroup/jobs/one/cpu.max", "450000 100000\n");
  assert_int_equal(weft_machine_quota(root), 5);
  write_file("sys/fs/cgroup/jobs/cpu.max", "200000 100000\n");
  assert_int_equal(weft_machine_quota(root), 2);
  write_file("sys/fs/cgroup/cpu.max", "5000 100000\n");
  assert_int_equal(weft_machine_quota(root), 1);
}

TEST(version_1_is_read_where_a_container_mounts_it) {
  write_file("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/\n");
  write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  assert_int_equal(weft_machine_quota(root), 0);
  write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
  assert_int_equal(weft_machine_quota(root), 3);
}

RUN_TESTS(cmocka_unit_test_setup_teardown(version_2_takes_the_least_quota_above_the_process,
                                          make_root, remove_root),
          cmocka_unit_test_setup_teardown(version_1_is_read_where_a_container_mounts_it, make_root,
                                          remove_root))
