#include "cuda/staging.h"

#include <cuda_runtime_api.h>

#include "core/view/scalar.h"
#include "support/pinning.h"

#ifdef WEFT_CUDA_IS_SIMULATED
#include <cuda_simulator.h>
#endif

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

enum { MOST_RANGES = 16, ALIGNMENT = 256 /* of what cudaMalloc returns */, PAGE = 4096 };

static struct {
  char *start;
  size_t bytes;
} ranges[MOST_RANGES];
static int range_count;
static int64_t allocation_count;

void pin(void *data, size_t bytes) {
  if (!testing_cuda()) return;
  static void *anchor; /* so that the driver's heap is never empty, and given back, between calls */
  if (!anchor) assert_cuda(cudaMalloc(&anchor, 1));
  assert_true(range_count < MOST_RANGES);
  assert_cuda(cudaHostRegister(data, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
  ranges[range_count].start = data;
  ranges[range_count++].bytes = bytes;
}

void unpin(void *data) {
  if (!testing_cuda()) return;
  assert_cuda(cudaHostUnregister(data));
  int r = 0;
  while (ranges[r].start != data) r++;
  ranges[r] = ranges[--range_count];
}

int64_t device_copy_count(void) { return allocation_count; }

stage stage_for(weft_space *space) {
  return (stage){.is_used = range_count > 0 && weft_space_memory(space) == WEFT_DEVICE,
                 .stream = weft_space_stream(space)};
}

/* The offsets are doubles, so that those of a view that is to be refused do not overflow. */
bool stage_pointer(stage *s, const weft_view *shape, void **pointer) {
  if (!s->is_used || shape->invalid || shape->rank > WEFT_MAX_RANK) return false;
  const double size = (double)weft_dtype_size(shape->dtype);
  double low = 0, high = size;
  for (int d = 0; d < shape->rank; d++) {
    if (shape->extents[d] <= 0) return false;
    const double reach = (double)(shape->extents[d] - 1) * (double)shape->strides[d] * size;
    *(reach < 0 ? &low : &high) += reach;
  }
  for (int r = 0; r < range_count && size > 0; r++) {
    const double offset = (double)((intptr_t)*pointer - (intptr_t)ranges[r].start);
    if (offset + low < 0 || offset + high > (double)ranges[r].bytes) continue;
    if (s->count == s->room) {
      s->room = 2 * s->room + 4;
      staged_operand *more = realloc(s->operands, s->room * sizeof *more);
      if (!more) FAIL("out of memory");
      s->operands = more;
    }
    s->operands[s->count++] = (staged_operand){pointer, (char *)*pointer + (int64_t)low,
                                               (char *)*pointer + (int64_t)high, NULL};
    return true;
  }
  return false;
}

void stage_view(stage *s, weft_view *v) {
  if (stage_pointer(s, v, &v->data)) v->memory = WEFT_DEVICE;
}

void stage_scalar(stage *s, weft_scalar *scalar, weft_view *room) {
  if (!s->is_used || scalar->invalid || !scalar->dtype || !scalar->data) return;
  if (scalar->dtype == WEFT_SCALAR_EACH) {
    if (!room) return;
    *room = *(const weft_view *)scalar->data;
    scalar->data = room;
    stage_view(s, room);
    return;
  }
  const weft_view element = {.dtype = (weft_dtype)scalar->dtype};
  if (stage_pointer(s, &element, (void **)&scalar->data)) scalar->memory = WEFT_DEVICE;
}

static int by_address(const void *x, const void *y) {
  const uintptr_t p = (uintptr_t)((const staged_operand *)x)->low,
                  q = (uintptr_t)((const staged_operand *)y)->low;
  return (p > q) - (p < q);
}

static size_t lead_of(const staged_operand *x) { return (uintptr_t)x->low % ALIGNMENT; }
static size_t bytes_of(const staged_operand *x) { return (size_t)(x->high - x->low); }

void move_to_device(stage *s) {
  if (s->count == 0) return;
  qsort(s->operands, s->count, sizeof *s->operands, by_address);
  const staged_operand *const last = s->operands + s->count;
  for (staged_operand *first = s->operands, *end; first < last; first = end) {
    for (end = first + 1; end < last && (uintptr_t)end->low < (uintptr_t)first->high; end++) {
      if (end->high > first->high) first->high = end->high;
    }
#ifdef WEFT_CUDA_IS_SIMULATED
    if ((uintptr_t)first->low % PAGE == 0 && (uintptr_t)first->high % PAGE != 0) {
      cuda_simulator_guard_next_start();
    }
#endif
    assert_cuda(cudaMalloc((void **)&first->allocation, lead_of(first) + bytes_of(first)));
    allocation_count++;
    char *copy = first->allocation + lead_of(first);
    assert_cuda(cudaMemcpyAsync(copy, first->low, bytes_of(first), cudaMemcpyDefault, s->stream));
    for (const staged_operand *x = first; x < end; x++) {
      *x->pointer = copy + ((char *)*x->pointer - first->low);
    }
  }
}

weft_status move_back(stage *s, weft_status status) {
  if (s->count == 0) return status;
  const staged_operand *const last = s->operands + s->count;
  for (const staged_operand *x = s->operands; x < last; x++) {
    if (!x->allocation) continue;
    assert_cuda(cudaMemcpyAsync(x->low, x->allocation + lead_of(x), bytes_of(x), cudaMemcpyDefault,
                                s->stream));
  }
  assert_cuda(cudaStreamSynchronize(s->stream));
  for (const staged_operand *x = s->operands; x < last; x++) {
    if (x->allocation) assert_cuda(cudaFree(x->allocation));
  }
  free(s->operands);
  return status;
}
