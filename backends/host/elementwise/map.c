/* Elementwise operations on a CPU: cutting the loops into strips, and choosing the kernel. */
#include "backends/host/elementwise/strip.h"
#include "backends/host/runtime/host.h"
#include "backends/host/runtime/own_kernels.h"

/* A strip that needs no room may be this long, which spreads its start over more elements. */
enum { LONGEST_STRIP = 8192 };

static bool is_uniform(const weft_map *m, const weft_slot *slot) {
  return slot->steps[0] == 0 && (m->rows == 1 || slot->steps[1] == 0);
}

static void cut_into_strips(const weft_map_kernel *kernel, weft_map *m) {
  weft_slot *slots = m->loops.slots;
  const int64_t *extents = m->loops.extents;
  const int64_t room = WEFT_HOST_STRIP_BYTES / max_i64(dtype_size(kernel->type), 1);
  m->length = (int)min_i64(room, extents[0]);
  m->rows = (int)min_i64(room / m->length, extents[1]);
  const bool takes_factors = kernel->family == WEFT_UPDATES || m->op == WEFT_FILL;
  m->is_uniform = takes_factors && is_uniform(m, &slots[WEFT_P]) && is_uniform(m, &slots[WEFT_Q]);
  bool needs_room = kernel->has_side_path;
  for (int o = 0; o < WEFT_SLOTS; o++) {
    const bool is_one_value = m->is_uniform && (o == WEFT_P || o == WEFT_Q);
    const bool spoils_inputs = o == WEFT_OUT && kernel->has_side_path && kernel->in_place;
    if (weft_has_dense_strips(m, &slots[o]) && !spoils_inputs) slots[o].access = WEFT_IN_PLACE;
    needs_room = needs_room || (slots[o].access > WEFT_IN_PLACE && !is_one_value);
  }
  if (!needs_room && m->rows == 1) m->length = (int)min_i64(LONGEST_STRIP, extents[0]);
}

static weft_host_entry find_simd(const weft_host *host, const weft_map_kernel *kernel,
                                 const weft_map *m) {
  weft_host_entry entry = NULL;
  for (const weft_simd_kernels *const *simd = host->isa.simd; *simd && !entry; simd++) {
    weft_map_finder *const find =
        kernel->family != WEFT_UPDATES       ? (*simd)->complex_maps[kernel->type]
        : m->loops.slots[WEFT_OUT].size == 2 ? (*simd)->half_updates
                                             : (*simd)->updates[kernel->type];
    if (find) entry = find(m);
  }
  return entry;
}

static weft_status map(const char *operation, weft_space *space, const weft_map_kernel *kernel,
                       weft_map *m) {
  static weft_kernels_by_type *const families[WEFT_MAP_FAMILIES] = {
      [WEFT_ARITHMETIC] = &weft_host_arithmetic,
      [WEFT_FUNCTIONS] = &weft_host_functions,
      [WEFT_UPDATES] = &weft_host_updates};
  cut_into_strips(kernel, m);
  const weft_range ranges[] = {weft_upto(weft_plane_count(&m->loops)),
                               weft_upto(divide_up(m->loops.extents[1], m->rows)),
                               weft_upto(divide_up(m->loops.extents[0], m->length))};
  const weft_kernel loop = weft_host_own_kernel(
      operation, (*families[kernel->family])[kernel->type](), find_simd(space->state, kernel, m),
      kernel->cycles * m->length * m->rows);
  return weft_launch_loop(space, &loop, m, ranges);
}

const weft_elementwise_backend weft_host_elementwise = {.map = map};
