#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "tools/info/info.h"

#if WEFT_HAS_HWLOC
#include <hwloc.h>

static void show_level(hwloc_topology_t topology, hwloc_obj_type_t type) {
  hwloc_obj_t first = hwloc_get_obj_by_type(topology, type, 0);
  if (!first) return;
  printf("  %-9s %d", hwloc_obj_type_string(type), hwloc_get_nbobjs_by_type(topology, type));
  if (hwloc_obj_type_is_cache(type))
    printf(" of %llu KiB", (unsigned long long)first->attr->cache.size >> 10);
  if (type == HWLOC_OBJ_NUMANODE)
    printf(" of %llu MiB", (unsigned long long)first->attr->numanode.local_memory >> 20);
  const char *model = hwloc_obj_get_info_by_name(first, "CPUModel");
  printf("%s%s\n", model ? ", " : "", model ? model : "");
}

void show_machine(void) {
  static const hwloc_obj_type_t levels[] = {
      HWLOC_OBJ_PACKAGE, HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE,
      HWLOC_OBJ_L1CACHE, HWLOC_OBJ_CORE,     HWLOC_OBJ_PU};
  hwloc_topology_t topology;
  if (hwloc_topology_init(&topology) != 0) return;
  hwloc_bitmap_t mask = hwloc_bitmap_alloc();
  if (mask && hwloc_topology_load(topology) == 0) {
    for (size_t l = 0; l < sizeof levels / sizeof *levels; l++) show_level(topology, levels[l]);
    char list[256] = "unknown";
    if (hwloc_get_cpubind(topology, mask, HWLOC_CPUBIND_THREAD) == 0)
      hwloc_bitmap_list_snprintf(list, sizeof list, mask);
    printf("  %-9s %s\n", "own CPUs", list);
  }
  hwloc_bitmap_free(mask);
  hwloc_topology_destroy(topology);
}
#else
void show_machine(void) {
  cpu_set_t mask;
  printf("  %ld CPUs", sysconf(_SC_NPROCESSORS_ONLN));
  if (sched_getaffinity(0, sizeof mask, &mask) == 0)
    printf(", of which this process has %d", CPU_COUNT(&mask));
  printf("; this build has no hwloc to say more\n");
}
#endif
