/* The direct kernels for gemv and ger. One of A's strides must be 1. */
#include "backends/host/direct/lines.h"
#include "backends/host/elementwise/update_row.h"
#include "backends/host/vector/sums.h"

/* y is dense, and so is x if the sums run along A's rows. */
static void multiply(const weft_plain_matrix *a, bool runs_along, weft_plain_vector x, char *y,
                     const void *alpha, const void *beta) {
  const int64_t rows = a->rows, row_step = a->row_stride * ELEMENT_BYTES,
                at_once = runs_along ? ACROSS_VECTORS : ACROSS_LANES;
  terms t = {a->data,
             x.data,
             a->columns,
             a->column_stride * ELEMENT_BYTES,
             x.stride * ELEMENT_BYTES,
             turning_signs(a->conjugated)};
  const element p = load_element(alpha), q = load_element(beta);
  vec sums[SUMS_VECTORS];
  for (int64_t first = 0; first < rows; first += at_once) {
    const int64_t count = min_i64(rows - first, at_once);
    t.x = a->data + first * row_step;
    if (runs_along) {
      sums_along(WEFT_DOT, t, row_step, 0, count, sums);
    } else {
      WITH_WIDTH(t.count, 4, sums_across(WEFT_DOT, true, width, t, count, sums));
    }
    const outlet o = {true, factor_of(p), factor_of(q),
                      a->conjugated ? turning_signs(true) : vec_zero()};
    int64_t k = 0;
    const vec *sum = sums;
    for (; k + LANES <= count; k += LANES)
      deliver(WEFT_DOT, &o, y, first + k, *sum++, edge_of(LANES));
    if (k < count) deliver(WEFT_DOT, &o, y, first + k, *sum, edge_of(count - k));
  }
}

static WEFT_NOINLINE bool multiply_copies(const weft_plain_matrix *a, bool runs_along,
                                          weft_plain_vector x, weft_plain_vector y,
                                          const void *alpha, const void *beta) {
  const bool copies_x = runs_along && x.stride != 1, copies_y = y.stride != 1;
  if ((copies_x && a->columns > LONGEST_COPY) || (copies_y && a->rows > LONGEST_COPY)) return false;
  dense_room x_room, y_room;
  const weft_plain_vector sums = copies_y ? dense_copy(y, a->rows, y_room) : y;
  multiply(a, runs_along, copies_x ? dense_copy(x, a->columns, x_room) : x, sums.data, alpha, beta);
  if (copies_y) copy_line(y, sums, a->rows);
  return true;
}

bool DIRECT(gemv)(const weft_plain_matrix *a, weft_plain_vector x, weft_plain_vector y,
                  const void *alpha, const void *beta) {
  const bool runs_along = a->column_stride == 1 && (a->row_stride != 1 || a->rows == 1);
  if (WEFT_UNLIKELY((!runs_along && a->row_stride != 1) || a->columns > WEFT_CHUNK ||
                    OF_ELEMENT(is_zero)(load_element(alpha))))
    return false;
  if (y.stride != 1 || (runs_along && x.stride != 1))
    return multiply_copies(a, runs_along, x, y, alpha, beta);
  multiply(a, runs_along, x, y.data, alpha, beta);
  return true;
}

/* Updates each of A's columns, or each of its rows. The vector that runs along them is `dense`, and
   `across` has an element for each. */
WEFT_INLINE void add_products(const int op, weft_plain_matrix a, char *dense,
                              weft_plain_vector across, bool conjugates_across, element alpha) {
  for (int64_t j = 0; j < a.columns; j++) {
    const element p = load_element(across.data + j * across.stride * ELEMENT_BYTES);
    factors f = factors_of(op, conjugates_across ? OF_ELEMENT(conj)(p) : p, alpha);
    char *const line = a.data + j * a.column_stride * ELEMENT_BYTES;
    WITH_KIND(op, f, update_row(op, kind, f, dense, line, a.rows));
  }
}

/* The vector that runs along A's dense lines is dense too, and is not conjugated. */
static void add_dense_products(const weft_plain_matrix *a, char *dense, weft_plain_vector across,
                               element alpha) {
  if (a->row_stride == 1) {
    add_products(WEFT_GER_DOWN, *a, dense, across, a->conjugated, alpha);
  } else {
    add_products(WEFT_GER_ALONG, weft_plain_transpose(*a), dense, across, false, alpha);
  }
}

static WEFT_NOINLINE bool add_products_of_copy(const weft_plain_matrix *a, weft_plain_vector along,
                                               weft_plain_vector across, element alpha) {
  const bool runs_down = a->row_stride == 1;
  const int64_t length = runs_down ? a->rows : a->columns;
  if (length > LONGEST_COPY) return false;
  dense_room room;
  char *const copy = dense_copy(along, length, room).data;
  for (int64_t i = 0; PARTS == 2 && !runs_down && a->conjugated && i < length; i++) {
    const element conjugate = OF_ELEMENT(conj)(load_element(copy + i * ELEMENT_BYTES));
    memcpy(copy + i * ELEMENT_BYTES, &conjugate, ELEMENT_BYTES);
  }
  add_dense_products(a, copy, across, alpha);
  return true;
}

bool DIRECT(ger)(const weft_plain_matrix *a, weft_plain_vector x, weft_plain_vector y,
                 const void *alpha) {
  const element scale = load_element(alpha);
  const bool runs_down = a->row_stride == 1;
  if (OF_ELEMENT(is_zero)(scale)) return true;
  if (!runs_down && a->column_stride != 1) return false;
  const weft_plain_vector along = runs_down ? x : y, across = runs_down ? y : x;
  if (along.stride != 1 || (!runs_down && a->conjugated))
    return add_products_of_copy(a, along, across, scale);
  add_dense_products(a, along.data, across, scale);
  return true;
}
