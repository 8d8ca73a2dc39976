/* The callbacks are those of Kokkos's own header, Kokkos_Profiling_C_Interface.h. */
#include "core/profiling/kokkos_tools.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/memory.h>
#include <weft/profiling.h>

enum { INTERFACE_VERSION = 20200520, TYPE_SHIFT = 24, DEVICE_SHIFT = 17, DEVICE_MASK = 0x7F };

typedef struct {
  char name[64];
} space_handle;

typedef struct {
  bool requires_global_fencing, padding[255];
} tool_settings;

/* The tool's callbacks, any of which may be NULL. */
typedef struct {
  void (*init)(int sequence, uint64_t version, uint32_t device_count, void *devices);
  void (*request_settings)(uint32_t count, tool_settings *settings);
  void (*finalize)(void);
  void (*begin[3])(const char *name, uint32_t device, uint64_t *id);
  void (*end[3])(uint64_t id);
  void (*push_region)(const char *label);
  void (*pop_region)(void);
  void (*memory[2])(space_handle, const char *label, const void *data, uint64_t bytes);
  void (*begin_copy)(space_handle, const char *, const void *dst, space_handle, const char *,
                     const void *src, uint64_t bytes);
  void (*end_copy)(void);
} callbacks;

/* Kokkos::is_initialized(), or NULL in a program that is not linked to Kokkos. This reference makes
   the linker export the function from a program that links Kokkos statically. */
extern bool kokkos_is_initialized(void) __asm__("_ZN6Kokkos14is_initializedEv")
    __attribute__((weak));

static callbacks tool;
static tool_settings settings = {.requires_global_fencing = true};
static bool is_settled, belongs_to_kokkos;
static char path[PATH_MAX];
static int64_t open_regions;
static char failure[WEFT_MESSAGE_SIZE];
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

/* A forked child drops the tool, so that only the parent writes the tool's report. */
static void forget_in_child(void) {
  tool = (callbacks){0}, is_settled = true;
  turn = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

static bool find_callbacks(void *library) {
  bool found = false;
  const struct {
    const char *name;
    void *place;
  } all[] = {{"init_library", &tool.init},
             {"request_tool_settings", &tool.request_settings},
             {"finalize_library", &tool.finalize},
             {"begin_parallel_for", &tool.begin[0]},
             {"begin_parallel_reduce", &tool.begin[1]},
             {"begin_parallel_scan", &tool.begin[2]},
             {"end_parallel_for", &tool.end[0]},
             {"end_parallel_reduce", &tool.end[1]},
             {"end_parallel_scan", &tool.end[2]},
             {"push_profile_region", &tool.push_region},
             {"pop_profile_region", &tool.pop_region},
             {"allocate_data", &tool.memory[0]},
             {"deallocate_data", &tool.memory[1]},
             {"begin_deep_copy", &tool.begin_copy},
             {"end_deep_copy", &tool.end_copy}};
  for (int c = 0; c < WEFT_COUNT_OF(all); c++) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "kokkosp_%s", all[c].name);
    void *const function = dlsym(library, symbol);
    memcpy(all[c].place, &function, sizeof function);
    found = found || function;
  }
  return found;
}

/* Only the first library in KOKKOS_TOOLS_LIBS counts, as in Kokkos. That library may be a tool that
   loads the rest. */
static void read_path(void) {
  const char *list = secure_getenv("KOKKOS_TOOLS_LIBS");
  if (!list) return;
  list += strspn(list, " \t\r\n;");
  int length = (int)min_i64((int64_t)strcspn(list, ";"), PATH_MAX - 1);
  while (length > 0 && strchr(" \t\r\n", list[length - 1])) length--;
  snprintf(path, sizeof path, "%.*s", length, list);
  if (length > 0) pthread_atfork(NULL, NULL, forget_in_child);
}

/* A tool cannot start twice. If the program's Kokkos has loaded the tool, Weft joins in; if
   something else has, Weft stays silent. */
static void load(void) {
  is_settled = true;
  const bool was_loaded = dlopen(path, RTLD_LAZY | RTLD_NOLOAD) != NULL;
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (!library || !find_callbacks(library)) {
    snprintf(failure, sizeof failure, "%.300s%s", library ? path : dlerror(),
             library ? " has no kokkosp_ function" : "");
  } else if (was_loaded && kokkos_is_initialized) {
    belongs_to_kokkos = true;
    tool.finalize = NULL;
  } else if (was_loaded) {
    tool = (callbacks){0};
  } else {
    if (tool.init) tool.init(0, INTERFACE_VERSION, 0, NULL);
    if (tool.request_settings) tool.request_settings(1, &settings);
    atexit(weft_profiling_finish); /* now, so that it runs before the tool's destructors */
  }
}

/* The callbacks that may be called now, by the holder of `turn`. In a program with Kokkos, nothing
   is loaded until Kokkos has had its chance. */
static const callbacks *listener(void) {
  static const callbacks nobody;
  const bool kokkos_is_idle = kokkos_is_initialized && !kokkos_is_initialized();
  if (!is_settled && !kokkos_is_idle) load();
  return belongs_to_kokkos && kokkos_is_idle ? &nobody : &tool;
}

static const callbacks *take_turn(void) {
  pthread_mutex_lock(&turn);
  return listener();
}

weft_status weft_tools_load(const char *operation, bool *is_named) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_path);
  *is_named = path[0];
  if (!path[0]) return WEFT_OK;
  take_turn();
  const bool has_failed = failure[0];
  pthread_mutex_unlock(&turn);
  if (!has_failed) return WEFT_OK;
  return WEFT_FAIL(WEFT_ERROR_CONFIG, operation,
                   "KOKKOS_TOOLS_LIBS names no usable tool: %s; correct it, or set kokkos_tools "
                   "(WEFT_KOKKOS_TOOLS) to 0",
                   failure);
}

bool weft_tools_want_fences(void) { return settings.requires_global_fencing; }

void weft_profiling_finish(void) {
  pthread_mutex_lock(&turn);
  while (open_regions > 0) weft_tools_pop_region(); /* or else some tools abort */
  if (tool.finalize) tool.finalize();
  tool = (callbacks){0}, is_settled |= path[0] != 0;
  pthread_mutex_unlock(&turn);
}

static int index_of(weft_pattern pattern) {
  return pattern == WEFT_PATTERN_TEAM ? 0 : (int)pattern - WEFT_PATTERN_FOR;
}

uint64_t weft_tools_begin_kernel(const weft_space *space, weft_pattern pattern, const char *name) {
  /* Kokkos numbers Serial, OpenMP and Cuda in the same order as weft_space_kind. */
  const uint32_t type = space->backend->kind - WEFT_SPACE_SERIAL,
                 device = (uint32_t)max_i64(weft_space_device(space), 0) & DEVICE_MASK;
  uint64_t id = 0;
  const callbacks *to = take_turn();
  if (to->begin[index_of(pattern)])
    to->begin[index_of(pattern)](name, type << TYPE_SHIFT | device << DEVICE_SHIFT, &id);
  return id;
}

void weft_tools_end_kernel(weft_pattern pattern, uint64_t id) {
  const callbacks *to = listener();
  if (to->end[index_of(pattern)]) to->end[index_of(pattern)](id);
  pthread_mutex_unlock(&turn);
}

static space_handle handle_of(weft_memory memory) {
  static const space_handle handles[] = {[WEFT_HOST] = {"Host"},
                                         [WEFT_DEVICE] = {"Cuda"},
                                         [WEFT_PINNED] = {"CudaHostPinned"},
                                         [WEFT_MANAGED] = {"CudaUVM"}};
  return handles[memory];
}

static const char *label_of(const weft_view *v) {
  const char *label = weft_view_label(*v);
  return label ? label : "";
}

void weft_tools_begin_copy(const weft_view *dst, const weft_view *src) {
  const uint64_t bytes = (uint64_t)(weft_element_count(dst) * dtype_size(dst->dtype));
  const callbacks *to = take_turn();
  if (to->begin_copy)
    to->begin_copy(handle_of(dst->memory), label_of(dst), dst->data, handle_of(src->memory),
                   label_of(src), src->data, bytes);
}

void weft_tools_end_copy(void) {
  const callbacks *to = listener();
  if (to->end_copy) to->end_copy();
  pthread_mutex_unlock(&turn);
}

void weft_tools_push_region(const char *label) {
  const callbacks *to = take_turn();
  if (to->push_region) to->push_region(label), open_regions++;
  pthread_mutex_unlock(&turn);
}

void weft_tools_pop_region(void) {
  const callbacks *to = take_turn();
  if (open_regions > 0 && to->pop_region) to->pop_region(); /* unless it began unheard */
  open_regions -= open_regions > 0;
  pthread_mutex_unlock(&turn);
}

bool weft_tools_note_memory(bool is_freed, weft_memory memory, const char *label, const void *data,
                            int64_t bytes) {
  const callbacks *to = take_turn();
  if (to->memory[is_freed]) to->memory[is_freed](handle_of(memory), label, data, (uint64_t)bytes);
  const bool is_heard = to->memory[0] || to->memory[1];
  pthread_mutex_unlock(&turn);
  return is_heard;
}
