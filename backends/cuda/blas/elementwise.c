/* Elementwise operations on a GPU, where each thread takes a strip of a few elements. */
#include "backends/cuda/blas/own_kernels.h"
#include "backends/cuda/blas/sizes.h"
#include "blas/elementwise/backend.h"

WEFT_ARITHMETIC_KERNELS(WEFT_CUDA_DECLARE)
WEFT_FUNCTION_KERNELS(WEFT_CUDA_DECLARE)
WEFT_UPDATE_KERNELS(WEFT_CUDA_DECLARE)

static const weft_device_entry entries[WEFT_MAP_FAMILIES][WEFT_DTYPE_END] = {
    [WEFT_ARITHMETIC] = {WEFT_ARITHMETIC_KERNELS(WEFT_CUDA_ROW)},
    [WEFT_FUNCTIONS] = {WEFT_FUNCTION_KERNELS(WEFT_CUDA_ROW)},
    [WEFT_UPDATES] = {WEFT_UPDATE_KERNELS(WEFT_CUDA_ROW)}};

static weft_status map(const char *operation, weft_space *space, const weft_map_kernel *kernel,
                       weft_map *m) {
  const int64_t *extents = m->loops.extents, size = dtype_size(kernel->type);
  m->length = (int)min_i64(WEFT_CUDA_STRIP_LENGTH(kernel->family, size), extents[0]);
  m->rows = 1;
  weft_slot *out = &m->loops.slots[WEFT_OUT];
  if (out->held_size != size) { /* A real result is held as the real part of a complex element. */
    out->held = (uint8_t)kernel->type, out->held_size = (uint8_t)size;
    out->access = WEFT_CONVERTED;
  }
  for (int o = 0; o < WEFT_SLOTS; o++) {
    if (weft_has_dense_strips(m, &m->loops.slots[o])) m->loops.slots[o].access = WEFT_IN_PLACE;
  }
  const weft_range ranges[] = {weft_upto(weft_plane_count(&m->loops)), weft_upto(extents[1]),
                               weft_upto(divide_up(extents[0], m->length))};
  return weft_cuda_run_own_loop(operation, space, entries[kernel->family][kernel->type], m,
                                sizeof *m, 3, ranges);
}

const weft_elementwise_backend weft_cuda_elementwise = {.map = map};
