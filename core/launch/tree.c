/* Reductions and scans as passes over the levels of one tree, whatever the space. Each level holds
   a value for each chunk of the level below, and the top level is a single chunk. */
#include "core/launch/launch.h"

typedef struct {
  weft_space *space;
  const weft_kernel *kernel;
  const void *arguments;
} tree;

WEFT_INLINE weft_status run(const tree *t, weft_range range, char *values, char *results,
                            weft_scan_stage stage, void *total) {
  weft_pass pass;
  pass.ranges[2] = range;
  pass.as.tree.values = values;
  pass.as.tree.results = results;
  pass.as.tree.total = total;
  pass.as.tree.stage = stage;
  return t->space->backend->run_pass(t->space, t->kernel, t->arguments, &pass);
}

/* `room` has space for the values of every level above `range`. */
static weft_status reduce(const tree *t, weft_range range, char *room, void *result) {
  char *values = NULL;
  for (int64_t chunks; (chunks = weft_chunk_count(range)) > 1; range = weft_upto(chunks)) {
    WEFT_TRY(run(t, range, values, room, WEFT_SCAN_TOTALS, NULL));
    values = room;
    room += chunks * t->kernel->value_size;
  }
  return run(t, range, values, result, WEFT_SCAN_TOTALS, NULL);
}

/* Finds each chunk's total, scans the totals, and then scans each chunk again, starting from the
   total of the chunks before it. */
/* NOLINTNEXTLINE(misc-no-recursion): at most six levels */
static weft_status scan(const tree *t, weft_range range, char *values, char *room, void *total) {
  const int64_t chunks = weft_chunk_count(range);
  if (chunks == 1) return run(t, range, values, room, WEFT_SCAN_SINGLE, total);
  WEFT_TRY(run(t, range, values, room, WEFT_SCAN_TOTALS, NULL));
  WEFT_TRY(scan(t, weft_upto(chunks), room, room + chunks * t->kernel->value_size, NULL));
  return run(t, range, values, room, WEFT_SCAN_SEEDED, total);
}

static int64_t values_above(weft_range range) {
  int64_t count = 0;
  for (int64_t chunks; (chunks = weft_chunk_count(range)) > 1; range = weft_upto(chunks)) {
    count += chunks;
  }
  return count;
}

/* `result` is in `memory`. If kernels cannot write there, they write to the workspace, and the
   value is then copied to `result`. */
static WEFT_NOINLINE weft_status run_tree(const tree *t, weft_range range, void *result,
                                          weft_memory memory) {
  const weft_backend *backend = t->space->backend;
  const char *name = t->kernel->name;
  const int64_t size = t->kernel->value_size;
  const bool staged = result && !(backend->computable >> memory & 1);
  const bool scans = t->kernel->pattern == WEFT_PATTERN_SCAN;
  weft_loan loan;
  WEFT_TRY(backend->borrow(name, t->space, (1 + values_above(range)) * size, &loan));
  void *const target = staged ? loan.memory : result;
  weft_status status = scans ? scan(t, range, NULL, loan.memory + size, target)
                             : reduce(t, range, loan.memory + size, target);
  if (status == WEFT_OK && staged) {
    const weft_view to = weft_vector(result, WEFT_U8, memory, size);
    const weft_view from = weft_vector(target, WEFT_U8, backend->memory, size);
    status = backend->copy(name, t->space, &to, &from);
  }
  backend->give_back(t->space, loan);
  return status;
}

static WEFT_NOINLINE weft_status check_result(const weft_space *space, const weft_kernel *kernel,
                                              const weft_view *v) {
  WEFT_TRY(weft_check_kernel_view(space, kernel, "result", v, space->backend->copyable));
  WEFT_TRY(weft_check_writable(kernel->name, "result", v));
  const int64_t bytes = weft_element_count(v) * dtype_size(v->dtype);
  const bool dense = bytes == dtype_size(v->dtype) || (v->rank == 1 && v->strides[0] == 1);
  if (kernel->value_dtype &&
      ((int)v->dtype != kernel->value_dtype || bytes != kernel->value_size)) {
    return WEFT_REFUSE(kernel->name, "result is %s of %s; give one element of %s",
                       weft_view_shape_text(v).text, weft_dtype_name(v->dtype),
                       weft_dtype_name((weft_dtype)kernel->value_dtype));
  }
  if (!dense || bytes != kernel->value_size ||
      (uintptr_t)v->data % (uintptr_t)kernel->value_alignment != 0) {
    return WEFT_REFUSE(kernel->name,
                       "result is %s of %s at %p; give a dense vector of %d bytes, aligned to %d",
                       weft_view_shape_text(v).text, weft_dtype_name(v->dtype), v->data,
                       kernel->value_size, kernel->value_alignment);
  }
  return WEFT_OK;
}

WEFT_INLINE weft_status run_all(const tree *t, weft_range range, bool one_pass, void *result,
                                weft_memory memory) {
  return one_pass ? run(t, range, NULL, result, WEFT_SCAN_TOTALS, NULL)
                  : run_tree(t, range, result, memory);
}

weft_status weft_launch_tree(weft_space *space, const weft_kernel *kernel, const void *arguments,
                             weft_range range, void *result, const weft_view *into) {
  WEFT_TRY(weft_check_launch(space, kernel, arguments));
  WEFT_TRY(weft_check_range(kernel, range));
  if (into && kernel->pattern == WEFT_PATTERN_SCAN && weft_is_none(into)) into = NULL;
  if (into) {
    WEFT_TRY(check_result(space, kernel, into));
    result = into->data;
  } else if (kernel->pattern == WEFT_PATTERN_REDUCE) {
    WEFT_REQUIRE_POINTER(kernel->name, result);
  }
  const tree t = {space, kernel, arguments};
  const weft_memory memory = into ? into->memory : WEFT_HOST;
  const bool one_pass = kernel->pattern == WEFT_PATTERN_REDUCE &&
                        weft_range_length(range) <= WEFT_CHUNK &&
                        space->backend->computable >> memory & 1;
  if (WEFT_LIKELY(!space->watchers)) return run_all(&t, range, one_pass, result, memory);
  weft_watch watch = weft_watch_kernel(space, kernel->pattern, kernel->name);
  return weft_end_launch(space, &watch, run_all(&t, range, one_pass, result, memory),
                         weft_range_length(range), 0);
}
