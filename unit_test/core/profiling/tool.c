/* A Kokkos Tools library and an NVTX injection library in one, which prints each event. */
#include <inttypes.h>
#include <stdio.h>

typedef struct {
  char name[64];
} space_handle;

void kokkosp_init_library(int sequence, uint64_t version, uint32_t count, void *devices) {
  printf("init %d %d\n", sequence, version > 20150628 && (count == 0 || devices));
}

void kokkosp_finalize_library(void) { puts("finalize"); }

#define PATTERN(pattern)                                                                   \
  void kokkosp_begin_parallel_##pattern(const char *name, uint32_t device, uint64_t *id) { \
    static uint64_t next = 7;                                                              \
    *id = next++;                                                                          \
    printf(#pattern " %s on %" PRIu32 " as %" PRIu64 "\n", name, device >> 24, *id);       \
  }                                                                                        \
  void kokkosp_end_parallel_##pattern(uint64_t id) { printf("end " #pattern " %" PRIu64 "\n", id); }
PATTERN(for)
PATTERN(reduce)
PATTERN(scan)

void kokkosp_push_profile_region(const char *label) { printf("push %s\n", label); }
void kokkosp_pop_profile_region(void) { puts("pop"); }

void kokkosp_allocate_data(space_handle space, const char *label, const void *data,
                           uint64_t bytes) {
  printf("allocate %s %s %d %" PRIu64 "\n", space.name, label, data != NULL, bytes);
}

void kokkosp_deallocate_data(space_handle space, const char *label, const void *data,
                             uint64_t bytes) {
  printf("free %s %s %d %" PRIu64 "\n", space.name, label, data != NULL, bytes);
}

void kokkosp_begin_deep_copy(space_handle to, const char *dst_label, const void *dst,
                             space_handle from, const char *src_label, const void *src,
                             uint64_t bytes) {
  printf("copy %s %s from %s %s %d %" PRIu64 "\n", to.name, dst_label, from.name, src_label,
         dst != src, bytes);
}

void kokkosp_end_deep_copy(void) { puts("end copy"); }

#ifdef WEFT_HAS_NVTX
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

static int push_range(const char *label) { return printf("range %s\n", label); }
static int pop_range(void) { return puts("end range"); }

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
  const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable functions = NULL;
  unsigned count = 0;
  if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count)) return 0;
  *functions[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push_range;
  *functions[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop_range;
  return 1;
}
#endif
