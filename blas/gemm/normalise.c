/* From three views to the normal form of blas/gemm/backend.h.

   Every dimension of C is a loop with a step in each operand. The caller's rows and columns have no
   special standing: any loop in which B stands still can be m, and any in which A does can be n. So
   a batch that shares one operand becomes one long product, or runs its vectors along the batch,
   whichever its strides allow. */
#include "blas/gemm/check.h"

/* The operand's step in bytes along one of C's batch dimensions. Dimensions are matched from the
   last, as in broadcasting. */
static int64_t batch_step(const weft_view *v, int c_rank, int dimension, int64_t size) {
  const int d = dimension + v->rank - c_rank;
  return d >= 0 && v->extents[d] > 1 ? v->strides[d] * size : 0;
}

WEFT_INLINE int64_t matrix_step(const weft_view *v, int from_last, int64_t size) {
  const int d = v->rank - 1 - from_last;
  return v->extents[d] > 1 ? v->strides[d] * size : size;
}

/* Turns the axis round if C runs backwards along it. */
WEFT_INLINE weft_gemm_axis forwards(weft_gemm_axis axis, weft_gemm_offsets *origin) {
  if (WEFT_UNLIKELY(axis.step.c < 0)) {
    origin->a += (axis.extent - 1) * axis.step.a;
    origin->b += (axis.extent - 1) * axis.step.b;
    origin->c += (axis.extent - 1) * axis.step.c;
    axis.step = (weft_gemm_offsets){-axis.step.a, -axis.step.b, -axis.step.c};
  }
  return axis;
}

static void insert_by_density(weft_gemm_batch *batch, weft_gemm_axis axis) {
  if (axis.extent == 1) return;
  int i = batch->rank++;
  for (; i > 0 && batch->axes[i - 1].step.c > axis.step.c; i--) batch->axes[i] = batch->axes[i - 1];
  batch->axes[i] = axis;
}

static weft_gemm_axis remove_axis(weft_gemm_batch *batch, int i) {
  const weft_gemm_axis axis = batch->axes[i];
  for (batch->rank--; i < batch->rank; i++) batch->axes[i] = batch->axes[i + 1];
  return axis;
}

static void merge_continuing_axes(weft_gemm_batch *batch) {
  for (int i = batch->rank - 1; i > 0; i--) {
    weft_gemm_axis *inner = &batch->axes[i - 1];
    const weft_gemm_offsets outer = batch->axes[i].step;
    if (outer.a == inner->step.a * inner->extent && outer.b == inner->step.b * inner->extent &&
        outer.c == inner->step.c * inner->extent) {
      inner->extent *= remove_axis(batch, i).extent;
    }
  }
}

/* Removes and returns the densest axis along which A stands still, or B if `a_stands_still` is
   false. If there is no such axis, it returns an axis of extent 1. */
static weft_gemm_axis take_axis(weft_gemm_batch *batch, bool a_stands_still, int64_t size,
                                int64_t input_size) {
  for (int i = 0; i < batch->rank; i++) {
    const weft_gemm_offsets step = batch->axes[i].step;
    if ((a_stands_still ? step.a : step.b) == 0) return remove_axis(batch, i);
  }
  return (weft_gemm_axis){1,
                          {a_stands_still ? 0 : input_size, a_stands_still ? input_size : 0, size}};
}

/* Pools m and n with the batch dimensions, then picks them anew. */
static WEFT_NOINLINE void arrange_batch(const weft_gemm_views *views, int64_t size,
                                        int64_t input_size, weft_gemm_shape *shape,
                                        weft_gemm_batch *batch) {
  const weft_view *c = views->c;
  batch->rank = 0;
  insert_by_density(batch, shape->m);
  insert_by_density(batch, shape->n);
  for (int d = 0; d < c->rank - 2; d++) {
    if (c->extents[d] == 0) {
      batch->count = 0;
      return;
    }
    const weft_gemm_axis axis = {
        c->extents[d],
        {batch_step(views->a, c->rank, d, input_size), batch_step(views->b, c->rank, d, input_size),
         batch_step(c, c->rank, d, size)}};
    insert_by_density(batch, forwards(axis, &shape->origin));
  }
  merge_continuing_axes(batch);
  shape->m = take_axis(batch, false, size, input_size);
  shape->n = take_axis(batch, true, size, input_size);
  for (int i = 0; i < batch->rank; i++) batch->count *= batch->axes[i].extent;
}

/* A quick path for the usual batch: matrices one after another, each with its own A and B, which
   arrange_batch() would leave as they are. Returns false for any other batch. */
WEFT_INLINE bool take_plain_batch(const weft_gemm_views *views, int64_t size, int64_t input_size,
                                  const weft_gemm_shape *shape, weft_gemm_batch *batch) {
  const weft_view *c = views->c;
  if (c->rank != 3 || c->extents[0] < 2 || shape->m.extent < 2 || shape->n.extent < 2) return false;
  const weft_gemm_offsets step = {batch_step(views->a, 3, 0, input_size),
                                  batch_step(views->b, 3, 0, input_size), c->strides[0] * size};
  if (!step.a || !step.b || step.c <= 0 || !shape->m.step.a || !shape->n.step.b) return false;
  batch->count = c->extents[0];
  batch->axes[batch->rank++] = (weft_gemm_axis){batch->count, step};
  return true;
}

static void transpose_product(weft_gemm_shape *shape, weft_gemm_batch *batch) {
  const weft_gemm_axis m = shape->m;
  const bool conjugate_a = shape->conjugate_a;
  shape->m = (weft_gemm_axis){shape->n.extent, weft_gemm_exchanged(shape->n.step)};
  shape->n = (weft_gemm_axis){m.extent, weft_gemm_exchanged(m.step)};
  shape->k.step = weft_gemm_exchanged(shape->k.step);
  shape->origin = weft_gemm_exchanged(shape->origin);
  shape->conjugate_a = shape->conjugate_b;
  shape->conjugate_b = conjugate_a;
  if (WEFT_UNLIKELY(shape->recipe.a != shape->recipe.b)) {
    const uint8_t a = shape->recipe.a;
    shape->recipe.a = shape->recipe.b;
    shape->recipe.b = a;
  }
  shape->swapped = true;
  for (int i = 0; i < batch->rank; i++)
    batch->axes[i].step = weft_gemm_exchanged(batch->axes[i].step);
}

void weft_gemm_normalise(const weft_gemm_views *views, weft_gemm_recipe recipe,
                         weft_gemm_shape *shape, weft_gemm_batch *batch) {
  const weft_view *a = views->a, *b = views->b, *c = views->c;
  const int64_t m = c->extents[c->rank - 2], n = c->extents[c->rank - 1];
  const int64_t k = a->extents[a->rank - 1];
  const int64_t size = dtype_size(c->dtype), input_size = k > 0 ? dtype_size(a->dtype) : 0;

  /* Conjugating C is conjugating everything else. */
  const bool is_complex = dtype_is_complex(c->dtype);
  shape->recipe = recipe;
  shape->swapped = false;
  shape->conjugate_scalars = is_complex && c->conjugated;
  shape->conjugate_a = is_complex && !a->conjugated != !c->conjugated;
  shape->conjugate_b = is_complex && !b->conjugated != !c->conjugated;
  shape->origin = (weft_gemm_offsets){0, 0, 0};
  shape->k = (weft_gemm_axis){k, {matrix_step(a, 0, input_size), matrix_step(b, 1, input_size), 0}};
  shape->m =
      forwards((weft_gemm_axis){m, {matrix_step(a, 1, input_size), 0, matrix_step(c, 1, size)}},
               &shape->origin);
  shape->n =
      forwards((weft_gemm_axis){n, {0, matrix_step(b, 0, input_size), matrix_step(c, 0, size)}},
               &shape->origin);

  batch->rank = 0;
  batch->count = m > 0 && n > 0;
  if (WEFT_UNLIKELY(c->rank > 2) && batch->count > 0 &&
      !take_plain_batch(views, size, input_size, shape, batch))
    arrange_batch(views, size, input_size, shape, batch);
  if (shape->n.extent > 1 && (shape->m.extent == 1 || shape->n.step.c < shape->m.step.c)) {
    transpose_product(shape, batch);
  }
  if (batch->rank == 0) batch->axes[batch->rank++] = (weft_gemm_axis){1, {0, 0, 0}};
}
