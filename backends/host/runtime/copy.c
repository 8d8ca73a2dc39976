#include "backends/host/runtime/copy.h"

#include <string.h>

#include "backends/host/runtime/host.h"
#include "core/float_state.h"
#include "core/view/view.h"

enum {
  TILE = 32,            /* a transposing copy's side: its lines in src and dst stay in L1 */
  PIECE = 1 << 14,      /* elements in the unit of work that threads share */
  SHORTEST_MEMCPY = 64, /* bytes; below this the call costs more than it saves */
  SHORTEST_LOOP = 8,
  MOST_TURNED_ROWS = 1024, /* short rows that stay in the L1 cache between sweeps over them */
  BYTES_PER_CYCLE = 8
};

WEFT_INLINE void copy_elements(char *dst, const char *src, size_t size,
                               const weft_copy_axis axes[3]) {
  const weft_copy_axis x = axes[0], y = axes[1], z = axes[2];
  for (int64_t k = 0; k < z.extent; k++) {
    for (int64_t j = 0; j < y.extent; j++) {
      char *to = dst + j * y.dst + k * z.dst;
      const char *from = src + j * y.src + k * z.src;
#pragma GCC unroll 4
      for (int64_t i = 0; i < x.extent; i++) memmove(to + i * x.dst, from + i * x.src, size);
    }
  }
}

void weft_copy_block(char *dst, const char *src, int64_t size, const weft_copy_axis axes[3]) {
  const int64_t run = axes[0].extent * size;
  if (axes[0].dst == size && axes[0].src == size && run >= SHORTEST_MEMCPY) {
    copy_elements(dst, src, (size_t)run, (weft_copy_axis[]){{1, 0, 0}, axes[1], axes[2]});
    return;
  }
  /* Many small blocks are best copied an element of each at a time. */
  const weft_copy_axis turned[3] = {axes[2], axes[0], axes[1]};
  if (axes[0].extent < SHORTEST_LOOP && axes[2].extent > axes[0].extent &&
      axes[2].extent * axes[1].extent <= MOST_TURNED_ROWS) {
    axes = turned;
  }
  switch (size) { /* a constant size makes each memmove a load and a store */
    case 1:
      copy_elements(dst, src, 1, axes);
      break;
    case 2:
      copy_elements(dst, src, 2, axes);
      break;
    case 4:
      copy_elements(dst, src, 4, axes);
      break;
    case 8:
      copy_elements(dst, src, 8, axes);
      break;
    default:
      copy_elements(dst, src, 16, axes);
      break;
  }
}

/* Flips the sign bit of each imaginary part, which is in the element's last byte. */
static void conjugate_block(char *dst, int64_t size, const weft_copy_axis axes[3]) {
  for (int64_t k = 0; k < axes[2].extent; k++) {
    for (int64_t j = 0; j < axes[1].extent; j++) {
      unsigned char *sign = (unsigned char *)dst + j * axes[1].dst + k * axes[2].dst + size - 1;
      for (int64_t i = 0; i < axes[0].extent; i++) sign[i * axes[0].dst] ^= 0x80;
    }
  }
}

/* The copy is cut into pieces of block[d] along each axis d. */
typedef struct {
  char *dst;
  const char *src;
  int64_t size;
  weft_dtype to, from;
  const weft_narrow_kernels *converters;
  bool conjugate;
  int parts;
  weft_copy_axes axes;
  int64_t block[WEFT_MAX_RANK], pieces;
} copy_job;

static void copy_share(void *context, int part) {
  const copy_job *job = context;
  const int64_t end = share_begin(job->pieces, part + 1, job->parts);
  for (int64_t piece = share_begin(job->pieces, part, job->parts); piece < end; piece++) {
    char *dst = job->dst;
    const char *src = job->src;
    weft_copy_axis inner[3] = {job->axes.at[0], job->axes.at[1], job->axes.at[2]};
    int64_t rest = piece;
    for (int d = 0; d < job->axes.rank; d++) {
      const weft_copy_axis axis = job->axes.at[d];
      const int64_t cuts = divide_up(axis.extent, job->block[d]);
      const int64_t begin = rest % cuts * job->block[d];
      rest /= cuts;
      dst += begin * axis.dst;
      src += begin * axis.src;
      if (d < 3) inner[d].extent = min_i64(job->block[d], axis.extent - begin);
    }
    if (job->to == job->from) {
      weft_copy_block(dst, src, job->size, inner);
    } else {
      weft_convert_block(job->converters, dst, job->to, src, job->from, inner);
    }
    if (job->conjugate) conjugate_block(dst, job->size, inner);
  }
}

void weft_copy_views(const weft_host *host, const weft_view *dst, const weft_view *src) {
  copy_job job = {.dst = dst->data,
                  .src = src->data,
                  .size = dtype_size(dst->dtype),
                  .to = dst->dtype,
                  .from = src->dtype,
                  .converters = host ? host->isa.narrow.blocks : &weft_blocks_generic,
                  .conjugate = weft_copy_conjugates(dst, src),
                  .pieces = 1};
  weft_list_copy_axes(dst, src, &job.axes);
  double cycles = (double)job.size / BYTES_PER_CYCLE;
  int64_t room = PIECE;
  for (int d = 0; d < job.axes.rank; d++) {
    const int64_t extent = job.axes.at[d].extent;
    job.block[d] = d >= 3 ? 1 : min_i64(extent, d == 0 && job.axes.transposing ? TILE : room);
    room /= job.block[d];
    job.pieces *= divide_up(extent, job.block[d]);
    cycles *= (double)extent;
  }
  job.parts = host ? weft_host_threads_now(host, cycles, job.pieces) : 1;
  const set_aside_state aside =
      set_aside(job.to != job.from ? CALLERS_MODES | CALLERS_EXCEPTIONS : 0);
  weft_host_parallel(host, job.parts, copy_share, &job);
  put_back(&aside);
}

weft_status weft_host_copy(const char *operation, weft_space *space, const weft_view *dst,
                           const weft_view *src) {
  (void)operation;
  weft_copy_views(space->state, dst, src);
  return WEFT_OK;
}
