/* Elementwise operations on a GPU. The stream kernels take the whole pieces of long dense operands.
   Everything else goes to the portable kernels, where each thread takes a short strip. */
#include "backends/cuda/blas/own_kernels.h"
#include "backends/cuda/blas/sizes.h"
#include "backends/cuda/queue.h"
#include "blas/elementwise/backend.h"

/* With fewer pieces than this for each multiprocessor, the strips are all in flight at once. */
enum { LEAST_STREAMED_PIECES = 1024 };

WEFT_ARITHMETIC_KERNELS(WEFT_CUDA_DECLARE)
WEFT_FUNCTION_KERNELS(WEFT_CUDA_DECLARE)
WEFT_UPDATE_KERNELS(WEFT_CUDA_DECLARE)
WEFT_WITH_HALVES(WEFT_CUDA_DECLARE, weft_stream)

static const weft_device_entry entries[WEFT_MAP_FAMILIES][WEFT_DTYPE_END] = {
    [WEFT_ARITHMETIC] = {WEFT_ARITHMETIC_KERNELS(WEFT_CUDA_ROW)},
    [WEFT_FUNCTIONS] = {WEFT_FUNCTION_KERNELS(WEFT_CUDA_ROW)},
    [WEFT_UPDATES] = {WEFT_UPDATE_KERNELS(WEFT_CUDA_ROW)}};
static const weft_device_entry streams[WEFT_DTYPE_END] = {
    WEFT_WITH_HALVES(WEFT_CUDA_ROW, weft_stream)};

static weft_status launch(const char *operation, weft_space *space, weft_device_entry entry,
                          const weft_map *m, int64_t each) {
  const weft_range ranges[] = {weft_upto(weft_plane_count(&m->loops)),
                               weft_upto(m->loops.extents[1]),
                               weft_upto(divide_up(m->loops.extents[0], each))};
  return weft_cuda_run_own_loop(operation, space, entry, m, sizeof *m, 3, ranges);
}

/* `count` indices of the first loop, from `first`. */
static weft_map part_of(const weft_map *m, int64_t first, int64_t count) {
  weft_map part = *m;
  part.loops.extents[0] = count;
  for (int o = 0; o < WEFT_SLOTS; o++)
    part.loops.slots[o].data += first * m->loops.slots[o].steps[0];
  return part;
}

static weft_status by_strips(const char *operation, weft_space *space,
                             const weft_map_kernel *kernel, weft_map m) {
  if (m.loops.extents[0] == 0) return WEFT_OK;
  const int64_t size = dtype_size(kernel->type);
  m.length = (int)min_i64(WEFT_CUDA_STRIP_LENGTH(kernel->family, size), m.loops.extents[0]);
  m.rows = 1;
  weft_slot *out = &m.loops.slots[WEFT_OUT];
  if (out->held_size != size) { /* A real result is held as the real part of a complex element. */
    out->held = (uint8_t)kernel->type, out->held_size = (uint8_t)size;
    out->access = WEFT_CONVERTED;
  }
  for (int o = 0; o < WEFT_SLOTS; o++) {
    if (weft_has_dense_strips(&m, &m.loops.slots[o])) m.loops.slots[o].access = WEFT_IN_PLACE;
  }
  return launch(operation, space, entries[kernel->family][kernel->type], &m, m.length);
}

static weft_status by_pieces(const char *operation, weft_space *space, weft_device_entry entry,
                             weft_map m) {
  const int64_t in_piece = WEFT_PIECE / m.loops.slots[WEFT_OUT].size;
  m.loops.extents[0] /= in_piece;
  for (int o = 0; o < WEFT_SLOTS; o++) m.loops.slots[o].steps[0] *= in_piece;
  return launch(operation, space, entry, &m, WEFT_CUDA_STREAM_PIECES);
}

/* The stream kernel for a map whose operands all reach a piece's edge after `head` elements. */
static weft_device_entry stream_for(const weft_map_kernel *kernel, const weft_map *m,
                                    int64_t head) {
  const weft_slot *slots = m->loops.slots, *out = &slots[WEFT_OUT];
  for (int o = 0; o < WEFT_SLOTS; o++) {
    const weft_slot *slot = &slots[o];
    if (!slot->access) continue;
    if (o == WEFT_P || o == WEFT_Q
            ? slot->steps[0] != 0
            : slot->stored != out->stored || slot->steps[0] != out->size ||
                  !weft_cuda_has_pieces(&m->loops, slot, 1, head * out->size))
      return NULL;
  }
  if (m->op == WEFT_COPY || m->op == WEFT_SWAP) return streams[WEFT_F32]; /* which moves any bits */
  const bool keeps_type = out->held == kernel->type && !dtype_is_integer(kernel->type);
  return kernel->family != WEFT_FUNCTIONS && keeps_type ? streams[weft_cuda_piece_type(out)] : NULL;
}

static weft_status map(const char *operation, weft_space *space, const weft_map_kernel *kernel,
                       weft_map *m) {
  const weft_cuda_queue *queue = space->state;
  const weft_slot *out = &m->loops.slots[WEFT_OUT];
  const int64_t length = m->loops.extents[0], in_piece = WEFT_PIECE / out->size;
  const int64_t head = (int64_t)(-(uintptr_t)out->data % WEFT_PIECE) / out->size;
  const int64_t pieces = (length - head) / in_piece, end = head + pieces * in_piece;
  const bool is_long = pieces >= (int64_t)WEFT_WARP_SIZE * WEFT_CUDA_STREAM_PIECES &&
                       pieces * m->loops.extents[1] * weft_plane_count(&m->loops) >=
                           (int64_t)queue->multiprocessors * LEAST_STREAMED_PIECES;
  const weft_device_entry entry = is_long ? stream_for(kernel, m, head) : NULL;
  if (!entry) return by_strips(operation, space, kernel, *m);
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  weft_status status = by_pieces(operation, space, entry, part_of(m, head, end - head));
  if (status == WEFT_OK) status = by_strips(operation, space, kernel, part_of(m, 0, head));
  if (status == WEFT_OK && end < length)
    status = by_strips(operation, space, kernel, part_of(m, end, length - end));
  weft_cuda_leave(callers);
  return status;
}

const weft_elementwise_backend weft_cuda_elementwise = {.map = map};
