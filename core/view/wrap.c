/* Making views of memory. */
#include "core/view/view.h"

static weft_view checked(const weft_view *v) {
  weft_span span;
  return weft_view_measure(v, &span) ? *v : weft_view_diagnose(v);
}

static weft_view with_extents(const void *data, weft_dtype dtype, weft_memory memory, int rank,
                              const int64_t *extents) {
  if ((unsigned)rank > WEFT_MAX_RANK) return weft_invalid_view(WEFT_FAULT_RANK, rank, 0, 0);
  if (rank > 0 && !extents) return weft_invalid_view(WEFT_FAULT_NULL_LIST, 0, 0, 0);
  weft_view v = {.data = (void *)data, .dtype = dtype, .memory = memory, .rank = rank};
  for (int d = 0; d < rank; d++) v.extents[d] = extents[d];
  return v;
}

weft_view weft_view_in_order(const weft_view *v, const int *order) {
  weft_view dense = *v;
  uint64_t stride = 1; /* wraps only if the element count overflows, which is then refused */
  for (int i = 0; i < v->rank; i++) {
    dense.strides[order[i]] = (int64_t)stride;
    stride *= (uint64_t)max_i64(v->extents[order[i]], 1);
  }
  return checked(&dense);
}

void weft_view_speed_order(const weft_view *v, int order[WEFT_MAX_RANK]) {
  for (int placed = 0; placed < v->rank; placed++) {
    const int d = v->rank - 1 - placed;
    const int64_t stride = abs_i64(weft_byte_stride(v, d));
    int i = placed;
    for (; i > 0 && abs_i64(weft_byte_stride(v, order[i - 1])) > stride; i--) {
      order[i] = order[i - 1];
    }
    order[i] = d;
  }
}

weft_view weft_view_dense(const void *data, weft_dtype dtype, weft_memory memory,
                          weft_layout layout, int rank, const int64_t *extents) {
  if (layout != WEFT_ROW_MAJOR && layout != WEFT_COLUMN_MAJOR && layout != WEFT_INTERLEAVED) {
    return weft_invalid_view(WEFT_FAULT_LAYOUT, (int)layout, 0, 0);
  }
  const weft_view v = with_extents(data, dtype, memory, rank, extents);
  if (v.invalid) return v;
  int order[WEFT_MAX_RANK];
  for (int i = 0; i < WEFT_MAX_RANK; i++) order[i] = layout == WEFT_INTERLEAVED ? i : rank - 1 - i;
  if (layout == WEFT_COLUMN_MAJOR && rank >= 2) {
    order[0] = rank - 2;
    order[1] = rank - 1;
  }
  return weft_view_in_order(&v, order);
}

weft_view weft_view_wrap(const void *data, weft_dtype dtype, weft_memory memory, int rank,
                         const int64_t *extents, const int64_t *strides) {
  if (!strides) return weft_view_dense(data, dtype, memory, WEFT_ROW_MAJOR, rank, extents);
  weft_view v = with_extents(data, dtype, memory, rank, extents);
  for (int d = 0; d < v.rank; d++) v.strides[d] = strides[d];
  return checked(&v);
}

weft_view weft_none(void) { return weft_invalid_view(WEFT_FAULT_LEFT_OUT, 0, 0, 0); }

weft_view weft_vector(const void *data, weft_dtype dtype, weft_memory memory, int64_t length) {
  return weft_view_dense(data, dtype, memory, WEFT_ROW_MAJOR, 1, &length);
}

weft_view weft_matrix(const void *data, weft_dtype dtype, weft_memory memory, weft_layout layout,
                      int64_t rows, int64_t columns) {
  /* Programs make these inside loops of tiny products, so the usual case is built in place. */
  const bool by_rows = layout == WEFT_ROW_MAJOR;
  const bool modest = (((uint64_t)rows - 1) | ((uint64_t)columns - 1)) < 1 << 24;
  if (!modest || !(by_rows || layout == WEFT_COLUMN_MAJOR) || !dtype_size(dtype) ||
      (unsigned)memory > WEFT_MANAGED) {
    return weft_view_dense(data, dtype, memory, layout, 2, (int64_t[]){rows, columns});
  }
  /* If gcc saw that the view is mostly zeros, it would first clear it with a slow string
     instruction. */
  int64_t zero = 0;
  __asm__("" : "+r"(zero));
  return (weft_view){
      (void *)data,
      dtype,
      memory,
      2,
      0,
      0,
      {rows, columns, zero, zero, zero, zero, zero, zero},
      {by_rows ? columns : 1, by_rows ? 1 : rows, zero, zero, zero, zero, zero, zero},
      {zero, zero, zero}};
}

weft_view weft_batch(const void *data, weft_dtype dtype, weft_memory memory, weft_layout layout,
                     int64_t count, int64_t rows, int64_t columns) {
  return weft_view_dense(data, dtype, memory, layout, 3, (int64_t[]){count, rows, columns});
}
