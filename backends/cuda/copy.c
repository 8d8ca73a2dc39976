/* Deep copies on the CUDA space. The copy engines move a contiguous block of bytes, and a kernel
   copies any other layout. Kernels cannot reach ordinary host memory, so such an operand crosses as
   one contiguous block. */
#include "backends/cuda/copy.h"

#include <stdlib.h>

#include "backends/cuda/capture.h"
#include "backends/cuda/copy_kernel.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/memory.h"
#include "backends/host/runtime/copy.h"
#include "core/heap.h"
#include "core/view/view.h"

typedef struct {
  const char *operation;
  weft_cuda_queue *queue;
} copier;

WEFT_DECLARE_DEVICE_ENTRY(weft_copy_tiles)

/* The device entries are called directly, so that no host loops are compiled in. */
static weft_status launch(copier c, weft_pattern pattern, const weft_strided_copy *copy,
                          weft_pass *pass) {
  const weft_kernel kernel = {.pattern = pattern,
                              .name = c.operation,
                              .argument_size = sizeof *copy,
                              .device = pattern == WEFT_PATTERN_TEAM
                                            ? WEFT_DEVICE_ENTRY(weft_copy_tiles)
                                            : WEFT_DEVICE_ENTRY(weft_copy_elements)};
  return weft_cuda_launch(c.queue, &kernel, copy, pass);
}

/* A tile is square, unless one axis is too short for that. */
static weft_status copy_by_tiles(copier c, weft_strided_copy *copy, int64_t planes) {
  const weft_copy_axis *axes = copy->axes.at;
  const int shorter = axes[1].extent < axes[0].extent;
  int bits = 1;
  while (2 * bits < WEFT_TRANSPOSE_TILE_BITS && 1 << bits < axes[shorter].extent) bits++;
  copy->tile_bits[shorter] = bits, copy->tile_bits[!shorter] = WEFT_TRANSPOSE_TILE_BITS - bits;
  const int64_t sides[] = {1 << copy->tile_bits[0], 1 << copy->tile_bits[1]};
  weft_pass pass = {.ranges[2] = weft_upto(planes * divide_up(axes[0].extent, sides[0]) *
                                           divide_up(axes[1].extent, sides[1])),
                    .as.team = {.size = WEFT_TRANSPOSE_THREADS,
                                .scratch_bytes = sides[0] * (sides[1] + 1) * copy->from.size}};
  return launch(c, WEFT_PATTERN_TEAM, copy, &pass);
}

static weft_copy_side side_of(const weft_view *v) {
  const int64_t size = dtype_size(v->dtype);
  return (weft_copy_side){v->dtype, (int)size, weft_widest_word(v->data, size)};
}

static weft_status copy_by_kernel(copier c, const weft_view *dst, const weft_view *src) {
  weft_strided_copy copy = {.dst = dst->data,
                            .src = src->data,
                            .to = side_of(dst),
                            .from = side_of(src),
                            .conjugate = weft_copy_conjugates(dst, src)};
  weft_list_copy_axes(dst, src, &copy.axes);
  weft_pass pass = {.ranges = {weft_upto(1), weft_upto(copy.axes.at[1].extent),
                               weft_upto(copy.axes.at[0].extent)}};
  for (int d = 2; d < copy.axes.rank; d++) pass.ranges[0].end *= copy.axes.at[d].extent;
  /* In a smaller plane, a block's threads share their sectors through the cache. */
  const bool fills_tiles =
      2 * pass.ranges[1].end * pass.ranges[2].end >= 1 << WEFT_TRANSPOSE_TILE_BITS;
  if (copy.axes.transposing && fills_tiles && (uintptr_t)copy.src % (uintptr_t)copy.from.size == 0)
    return copy_by_tiles(c, &copy, pass.ranges[0].end);
  return launch(c, WEFT_PATTERN_FOR, &copy, &pass);
}

/* The bytes to move if the copy is one block, else 0. */
static int64_t block_bytes(const weft_view *dst, const weft_view *src) {
  weft_copy_axes axes;
  weft_list_copy_axes(dst, src, &axes);
  const weft_copy_axis first = axes.at[0];
  const int64_t size = dtype_size(dst->dtype);
  const bool dense = first.extent == 1 || (first.dst == size && first.src == size);
  const bool one_run = axes.rank == 3 && axes.at[1].extent == 1 && axes.at[2].extent == 1;
  const bool unchanged = dst->dtype == src->dtype && !weft_copy_conjugates(dst, src);
  return dense && one_run && unchanged ? first.extent * size : 0;
}

static weft_status queue_block(copier c, void *to, const void *from, int64_t bytes) {
  return weft_cuda_status(
      c.operation, "the copy",
      cudaMemcpyAsync(to, from, (size_t)bytes, cudaMemcpyDefault, c.queue->stream));
}

/* cudaMemcpyAsync does not promise when it reads ordinary memory, and in a graph it reads at each
   replay. weft_cuda_deliver() reads its source at once, but a long copy would take too many
   parcels. */
weft_status weft_cuda_upload(const char *operation, weft_cuda_queue *queue, void *to,
                             const void *from, int64_t bytes) {
  if (bytes > WEFT_CUDA_LONGEST_SHORT_UPLOAD) {
    weft_cuda_capture capture;
    WEFT_TRY(weft_cuda_find_capture(operation, queue, &capture));
    if (!capture.is_under_way) {
      WEFT_TRY(queue_block((copier){operation, queue}, to, from, bytes));
      return weft_cuda_wait(operation, queue);
    }
  }
  return weft_cuda_status(operation, "the copy", weft_cuda_deliver(to, from, bytes, queue->stream));
}

/* A download also waits before it copies, so that a failure in earlier work leaves the host's
   memory unchanged. */
static weft_status move_block(copier c, const weft_view *dst, const weft_view *src, int64_t bytes) {
  if (src->memory == WEFT_HOST) {
    return weft_cuda_upload(c.operation, c.queue, dst->data, src->data, bytes);
  }
  if (dst->memory != WEFT_HOST) return queue_block(c, dst->data, src->data, bytes);
  WEFT_TRY(weft_cuda_wait(c.operation, c.queue));
  WEFT_TRY(queue_block(c, dst->data, src->data, bytes));
  return weft_cuda_wait(c.operation, c.queue);
}

/* A view that is marked WEFT_HOST may really be pinned or managed, and then queued work may be
   writing to it. */
static weft_status wait_for_writers(copier c, const weft_view *src) {
  struct cudaPointerAttributes found;
  WEFT_TRY(weft_cuda_status(c.operation, "looking up an address",
                            cudaPointerGetAttributes(&found, src->data)));
  return found.type == cudaMemoryTypeUnregistered ? WEFT_OK : weft_cuda_wait(c.operation, c.queue);
}

/* v with each repeated dimension cut to one element. */
static weft_view distinct_part(weft_view v) {
  for (int d = 0; d < v.rank; d++) {
    if (v.strides[d] == 0) v.extents[d] = 1;
  }
  return v;
}

/* The block that crosses between host and device: the host operand's elements, dense and in that
   operand's order. */
typedef struct {
  weft_view on_host, on_device;
  int64_t bytes;
  void *host_room, *device_room; /* NULL where an operand is already that block */
} crossing;

static weft_status prepare(copier c, const weft_view *on_host, const weft_view *on_device,
                           bool repeats, crossing *x) {
  int order[WEFT_MAX_RANK];
  weft_view_speed_order(on_host, order);
  x->on_host = x->on_device = weft_view_in_order(on_host, order);
  x->on_device.memory = WEFT_DEVICE;
  x->bytes = block_bytes(&x->on_host, &x->on_host);
  if (!block_bytes(on_host, &x->on_host)) {
    x->on_host.data = x->host_room = weft_heap_allocate(c.operation, "a copy", x->bytes, 1);
    if (!x->host_room) return WEFT_ERROR_MEMORY;
  }
  if (!repeats && block_bytes(on_device, &x->on_device)) {
    x->on_device.data = on_device->data;
    return WEFT_OK;
  }
  WEFT_TRY(weft_cuda_take(c.operation, c.queue, x->bytes, &x->device_room));
  x->on_device.data = x->device_room;
  return WEFT_OK;
}

static weft_status upload(copier c, const weft_view *dst, const weft_view *src, crossing *x) {
  const weft_view distinct = distinct_part(*src);
  bool repeats = false;
  for (int d = 0; d < src->rank; d++) repeats |= distinct.extents[d] != src->extents[d];
  WEFT_TRY(prepare(c, &distinct, dst, repeats, x));
  if (x->host_room) weft_copy_views(NULL, &x->on_host, &distinct);
  WEFT_TRY(move_block(c, &x->on_device, &x->on_host, x->bytes));
  if (!x->device_room) return WEFT_OK;
  const weft_view repeated = weft_broadcast(x->on_device, dst->rank, dst->extents);
  return copy_by_kernel(c, dst, &repeated);
}

static weft_status download(copier c, const weft_view *dst, const weft_view *src, crossing *x) {
  WEFT_TRY(prepare(c, dst, src, false, x));
  if (x->device_room) WEFT_TRY(copy_by_kernel(c, &x->on_device, src));
  WEFT_TRY(move_block(c, &x->on_host, &x->on_device, x->bytes));
  if (x->host_room) weft_copy_views(NULL, dst, &x->on_host);
  return WEFT_OK;
}

static weft_status copy(copier c, const weft_view *dst, const weft_view *src) {
  const bool involves_host = dst->memory == WEFT_HOST || src->memory == WEFT_HOST;
  if (involves_host && dst->memory != WEFT_DEVICE && src->memory != WEFT_DEVICE) {
    WEFT_TRY(weft_cuda_wait(c.operation, c.queue));
    weft_copy_views(NULL, dst, src);
    return WEFT_OK;
  }
  if (src->memory == WEFT_HOST) WEFT_TRY(wait_for_writers(c, src));
  /* cudaMemcpyAsync is synchronous from host memory to host memory, even if both are pinned. */
  const bool both_pinned = dst->memory == WEFT_PINNED && src->memory == WEFT_PINNED;
  const int64_t bytes = both_pinned ? 0 : block_bytes(dst, src);
  if (bytes) return move_block(c, dst, src, bytes);
  if (!involves_host) return copy_by_kernel(c, dst, src);

  crossing x = {.host_room = NULL};
  const weft_status status = (src->memory == WEFT_HOST ? upload : download)(c, dst, src, &x);
  free(x.host_room);
  if (x.device_room) weft_cuda_put_back(c.queue, x.device_room);
  return status;
}

weft_status weft_cuda_copy(const char *operation, weft_space *space, const weft_view *dst,
                           const weft_view *src) {
  weft_cuda_queue *queue = space->state;
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = copy((copier){operation, queue}, dst, src);
  weft_cuda_leave(callers);
  return status;
}
