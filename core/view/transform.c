/* Making views from views. */
#include "core/view/view.h"

static bool is_valid(const weft_view *v) {
  weft_span span;
  return weft_view_measure(v, &span);
}

/* A view with NULL data stands for a shape alone, and stays so. */
static void advance(weft_view *v, int64_t bytes) {
  if (v->data) v->data = (char *)v->data + bytes;
}

static void copy_marks(const weft_view *from, weft_view *to) {
  to->conjugated = from->conjugated;
  to->reserved[WEFT_READ_ONLY_WORD] = from->reserved[WEFT_READ_ONLY_WORD];
}

weft_view weft_read_only(weft_view v) {
  v.reserved[WEFT_READ_ONLY_WORD] = 1;
  return v;
}

weft_view weft_slice(weft_view v, int dimension, int64_t begin, int64_t end, int64_t step) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  if (dimension < 0 || dimension >= v.rank) {
    return weft_invalid_view(WEFT_FAULT_DIMENSION, dimension, v.rank, 0);
  }
  if (step == 0) return weft_invalid_view(WEFT_FAULT_STEP, 0, 0, 0);
  const int64_t extent = v.extents[dimension];
  const bool fits = step > 0 ? 0 <= begin && begin <= end && end <= extent
                             : -1 <= end && end <= begin && begin < extent;
  if (!fits) return weft_invalid_view(WEFT_FAULT_SLICE, begin, end, extent);

  const int64_t kept = begin == end ? 0 : (end - begin + (step > 0 ? -1 : 1)) / step + 1;
  if (kept > 0) advance(&v, begin * weft_byte_stride(&v, dimension));
  if (kept > 1) v.strides[dimension] *= step;
  v.extents[dimension] = kept;
  return v;
}

weft_view weft_select(weft_view v, int dimension, int64_t index) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  if (dimension < 0 || dimension >= v.rank) {
    return weft_invalid_view(WEFT_FAULT_DIMENSION, dimension, v.rank, 0);
  }
  if (index < 0 || index >= v.extents[dimension]) {
    return weft_invalid_view(WEFT_FAULT_INDEX, index, v.extents[dimension], 0);
  }
  advance(&v, index * weft_byte_stride(&v, dimension));
  v.rank--;
  for (int d = dimension; d < v.rank; d++) {
    v.extents[d] = v.extents[d + 1];
    v.strides[d] = v.strides[d + 1];
  }
  v.extents[v.rank] = v.strides[v.rank] = 0;
  return v;
}

weft_view weft_permute(weft_view v, const int *order) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  if (v.rank > 0 && !order) return weft_invalid_view(WEFT_FAULT_NULL_LIST, 0, 0, 0);
  weft_view permuted = v;
  bool taken[WEFT_MAX_RANK] = {false};
  for (int d = 0; d < v.rank; d++) {
    const int from = order[d];
    if (from < 0 || from >= v.rank || taken[from]) {
      return weft_invalid_view(WEFT_FAULT_ORDER, d, from, 0);
    }
    taken[from] = true;
    permuted.extents[d] = v.extents[from];
    permuted.strides[d] = v.strides[from];
  }
  return permuted;
}

weft_view weft_transpose(weft_view v) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  if (v.rank < 2) return weft_invalid_view(WEFT_FAULT_TRANSPOSE, v.rank, 0, 0);
  weft_view transposed = v;
  const int row = v.rank - 2, column = v.rank - 1;
  transposed.extents[row] = v.extents[column];
  transposed.strides[row] = v.strides[column];
  transposed.extents[column] = v.extents[row];
  transposed.strides[column] = v.strides[row];
  return transposed;
}

weft_view weft_conj(weft_view v) {
  if (dtype_is_complex(v.dtype)) v.conjugated = !v.conjugated;
  return v;
}

weft_view weft_reshape(weft_view v, int rank, const int64_t *extents) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  weft_view result = weft_view_wrap(v.data, v.dtype, v.memory, rank, extents, NULL);
  if (result.invalid) return result;
  copy_marks(&v, &result);
  const int64_t count = weft_element_count(&v);
  if (count != weft_element_count(&result)) {
    return weft_invalid_view(WEFT_FAULT_RESHAPE_COUNT, count, weft_element_count(&result), 0);
  }
  if (count == 0) return result;

  /* Works from the last dimension, cutting each new extent from a run of `left` evenly spaced
     elements. Until the extent divides `left`, the run takes in further old dimensions, each of
     which must continue its spacing. */
  int64_t left = 1, stride = 1;
  int old = v.rank - 1;
  for (int d = rank - 1; d >= 0; d--) {
    for (; left % extents[d] != 0; old--) {
      if (v.extents[old] == 1) continue;
      if (left == 1) stride = v.strides[old];
      if (v.strides[old] != stride * left) {
        return weft_invalid_view(WEFT_FAULT_RESHAPE_STRIDES, 0, 0, 0);
      }
      left *= v.extents[old];
    }
    result.strides[d] = stride;
    stride *= extents[d];
    left /= extents[d];
  }
  return result;
}

weft_view weft_broadcast(weft_view v, int rank, const int64_t *extents) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  const int64_t zeros[WEFT_MAX_RANK] = {0};
  weft_view result = weft_view_wrap(v.data, v.dtype, v.memory, rank, extents, zeros);
  if (result.invalid) return result;
  if (rank < v.rank) return weft_invalid_view(WEFT_FAULT_BROADCAST_RANK, v.rank, rank, 0);
  copy_marks(&v, &result);
  for (int d = 0; d < v.rank; d++) {
    const int to = d + rank - v.rank;
    if (v.extents[d] == extents[to]) {
      result.strides[to] = v.strides[d];
    } else if (v.extents[d] != 1) {
      return weft_invalid_view(WEFT_FAULT_BROADCAST_EXTENT, d, v.extents[d], extents[to]);
    }
  }
  return result;
}

weft_view weft_real_part(weft_view v) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  if (!dtype_is_complex(v.dtype)) return v;
  for (int d = 0; d < v.rank; d++) {
    if (v.extents[d] > 1) v.strides[d] *= 2;
  }
  v.dtype = dtype_part(v.dtype);
  v.conjugated = 0;
  return v;
}

weft_view weft_imag_part(weft_view v) {
  if (!is_valid(&v)) return weft_view_diagnose(&v);
  if (!dtype_is_complex(v.dtype) || v.conjugated) {
    return weft_invalid_view(WEFT_FAULT_IMAGINARY, 0, 0, 0);
  }
  v = weft_real_part(v);
  advance(&v, dtype_size(v.dtype));
  return v;
}
