/* The CPU quota of Linux control groups, versions 1 and 2. hwloc does not read it. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/machine/machine.h"

enum { PATH_SIZE = 1024 };

/* Reads the first two numbers of a file. A number that is missing, or is "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, int64_t numbers[2]) {
  char text[PATH_SIZE + 32];
  numbers[0] = numbers[1] = 0;
  snprintf(text, sizeof text, "%s/%s", folder, name);
  FILE *file = fopen(text, "re");
  if (!file) return;
  if (fgets(text, sizeof text, file)) {
    char *rest = NULL;
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
  }
  fclose(file);
}

static int64_t folder_quota(const char *folder, bool version2) {
  int64_t limit[2], period[2];
  read_numbers(folder, version2 ? "cpu.max" : "cpu.cfs_quota_us", limit);
  if (!version2) {
    read_numbers(folder, "cpu.cfs_period_us", period);
    limit[1] = period[0];
  }
  return limit[0] > 0 && limit[1] > 0 ? divide_up(limit[0], limit[1]) : INT_MAX;
}

/* The least quota of a group and its ancestors. In a container, only the topmost group's folder may
   exist. */
static int64_t hierarchy_quota(const char *root, const char *group, bool version2) {
  char folder[PATH_SIZE];
  const int top =
      snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, version2 ? "" : "/cpu");
  if (top >= PATH_SIZE) return INT_MAX;
  snprintf(folder + top, sizeof folder - (size_t)top, "%s", group);
  int64_t least = INT_MAX;
  for (;;) {
    least = min_i64(least, folder_quota(folder, version2));
    char *slash = strrchr(folder + top, '/');
    if (!slash) return least;
    *slash = '\0';
  }
}

static bool lists_cpu(char *controllers) {
  char *state = NULL;
  for (char *name = strtok_r(controllers, ",", &state); name; name = strtok_r(NULL, ",", &state)) {
    if (strcmp(name, "cpu") == 0) return true;
  }
  return false;
}

int weft_machine_quota(const char *root) {
  char line[PATH_SIZE];
  snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
  FILE *file = fopen(line, "re");
  if (!file) return 0;
  int64_t least = INT_MAX;
  while (fgets(line, sizeof line, file)) { /* number:controllers:group */
    line[strcspn(line, "\n")] = '\0';
    char *controllers = strchr(line, ':');
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) continue;
    *group++ = '\0';
    const bool version2 = *controllers == '\0';
    if (version2 || lists_cpu(controllers)) {
      least = min_i64(least, hierarchy_quota(root, group, version2));
    }
  }
  fclose(file);
  return least == INT_MAX ? 0 : (int)least;
}
