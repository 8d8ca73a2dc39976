/* The direct kernels of level 1, and the table of all the direct kernels. */
#include "backends/host/direct/lines.h"
#include "backends/host/elementwise/update_row.h"
#include "backends/host/vector/along.h"
#include "backends/host/vector/largest.h"
#include "blas/vector/kernels/chunks.h"

WEFT_INLINE void update_each(const int op, factors f, weft_plain_vector x, weft_plain_vector y,
                             int64_t n) {
  int64_t i = 0, j = 0;
  for (; n > 0; n--, i += x.stride * ELEMENT_BYTES, j += y.stride * ELEMENT_BYTES) {
    const vec u = reads_x(op) ? vec_load_repeated(x.data + i) : f.whole,
              v = reads_y(op) ? vec_load_repeated(y.data + j) : f.whole;
    if (writes_x(op)) vec_store_first(x.data + i, new_x(op, f, u, v));
    vec_store_first(y.data + j, new_y(op, f, u, v));
  }
}

/* A short vector's last elements are taken one at a time. The next call often reads them, and a
   masked load would have to wait until they had reached the cache. */
WEFT_INLINE void update_line(const int op, const factor_kind kind, factors f, weft_plain_vector x,
                             weft_plain_vector y, int64_t n) {
  if (WEFT_UNLIKELY(x.stride != 1 || y.stride != 1)) {
    update_each(op, f, x, y, n);
  } else if (VEC_TAKES_SHORT_ROWS) {
    const int64_t at = update_whole_vectors(op, kind, f, x.data, y.data, n);
    update_each(op, f, (weft_plain_vector){x.data + at, 1}, (weft_plain_vector){y.data + at, 1},
                n & (LANES - 1));
  } else {
    update_row(op, kind, f, x.data, y.data, n);
  }
}

WEFT_INLINE void update(const int op, int64_t n, weft_plain_vector x, weft_plain_vector y,
                        const void *p, const void *q) {
  const element zero = {0};
  factors f =
      factors_of(op, takes_p(op) ? load_element(p) : zero, takes_q(op) ? load_element(q) : zero);
  WITH_KIND(op, f, update_line(op, kind, f, reads_x(op) ? x : y, y, n));
}

#define UPDATE(name, op)                                                               \
  static void name(int64_t n, weft_plain_vector x, weft_plain_vector y, const void *p, \
                   const void *q) {                                                    \
    update(op, n, x, y, p, q);                                                         \
  }
UPDATE(fill, WEFT_FILL)
UPDATE(copy, WEFT_COPY)
UPDATE(swap, WEFT_SWAP)
UPDATE(scal, WEFT_SCAL)
UPDATE(axpy, WEFT_AXPY)
UPDATE(axpby, WEFT_AXPBY)
UPDATE(rot, WEFT_ROT)

typedef bool folder(int64_t n, weft_plain_vector x, weft_plain_vector y, void *result);

/* Runs a kernel on dense copies of its vectors. */
static WEFT_NOINLINE bool fold_copies(folder *fold, bool reads_y, int64_t n, weft_plain_vector x,
                                      weft_plain_vector y, void *result) {
  if (n > LONGEST_COPY) return false;
  dense_room x_room, y_room;
  if (x.stride != 1) x = dense_copy(x, n, x_room);
  if (reads_y && y.stride != 1) y = dense_copy(y, n, y_room);
  return fold(n, x, y, result);
}

WEFT_INLINE vec sum_of_chunk(const int op, terms t) {
  vec sum;
  WITH_WIDTH(t.count, LANES, sum = sum_along(op, width, t));
  return fold_one(sum);
}

/* Both levels of the fixed tree. */
WEFT_INLINE vec sum_of_chunks(const int op, terms t) {
  enum { MOST_CHUNKS = WEFT_MOST_DIRECT_BYTES / ELEMENT_BYTES / WEFT_CHUNK };
  element sums[MOST_CHUNKS];
  const int64_t length = t.count, chunks = divide_up(length, WEFT_CHUNK);
  for (int64_t c = 0; c < chunks; c++) {
    const int64_t first = c * WEFT_CHUNK, at = first * ELEMENT_BYTES;
    const terms own = {t.x + at, t.y + at, min_i64(length - first, WEFT_CHUNK), 0, 0, t.signs};
    vec_store_first(&sums[c], fold_one(sum_along(op, 0, own)));
  }
  const char *all = (const char *)sums;
  return fold_one(sum_along(WEFT_SUM, 0, (terms){all, all, chunks, 0, 0, t.signs}));
}

WEFT_INLINE void store_sum(const int op, const bool conjugates, vec sum, void *result) {
  if (op == WEFT_DOT || op == WEFT_SUM) {
    vec_store_first(result, (conjugates ? vec_flip(sum, turning_signs(true)) : sum) + vec_zero());
    return;
  }
  real total = PARTS == 1 ? sum[0] : sum[0] + sum[1];
  if (op == WEFT_NRM2) total = vec_sqrt(vec_set(total))[0];
  memcpy(result, &total, sizeof total);
}

/* Whether a chunk's squares can be summed as they are. Testing its largest part beforehand, and not
   the sum afterwards, raises no exception. */
WEFT_INLINE bool squares_stand(const char *x, int64_t n) {
  const int64_t bits = bits_of(greatest_size(true, x, n));
  return bits == 0 || (bits >= bits_of((real)(REAL_BYTES == 4 ? 0x1p-39 : 0x1p-440)) &&
                       bits <= bits_of((real)(REAL_BYTES == 4 ? 0x1p25 : 0x1p440)));
}

/* `others` takes the vectors that are strided or have several chunks. */
WEFT_INLINE bool sum(const int op, const bool conjugates, folder *others, int64_t n,
                     weft_plain_vector x, weft_plain_vector y, void *result) {
  if (WEFT_UNLIKELY(x.stride != 1 || (op == WEFT_DOT && y.stride != 1) || n > WEFT_CHUNK))
    return others(n, x, y, result);
  if (op == WEFT_NRM2 && !squares_stand(x.data, n)) return false;
  const terms t = {x.data, op == WEFT_DOT ? y.data : x.data, n, 0, 0, turning_signs(conjugates)};
  store_sum(op, conjugates, sum_of_chunk(op, t), result);
  return true;
}

WEFT_INLINE bool other_sum(const int op, const bool conjugates, folder *of_dense, int64_t n,
                           weft_plain_vector x, weft_plain_vector y, void *result) {
  if (x.stride != 1 || (op == WEFT_DOT && y.stride != 1))
    return fold_copies(of_dense, op == WEFT_DOT, n, x, y, result);
  if (op == WEFT_NRM2) return false;
  const terms t = {x.data, op == WEFT_DOT ? y.data : x.data, n, 0, 0, turning_signs(conjugates)};
  store_sum(op, conjugates, sum_of_chunks(op, t), result);
  return true;
}

#define SUM(name, op, conjugates)                                                             \
  static folder name;                                                                         \
  static WEFT_NOINLINE bool other_##name(int64_t n, weft_plain_vector x, weft_plain_vector y, \
                                         void *out) {                                         \
    return other_sum(op, conjugates, name, n, x, y, out);                                     \
  }                                                                                           \
  static bool name(int64_t n, weft_plain_vector x, weft_plain_vector y, void *out) {          \
    return sum(op, conjugates, other_##name, n, x, y, out);                                   \
  }
SUM(dot, WEFT_DOT, false)
#if PARTS == 2
SUM(dotc, WEFT_DOT, true)
#else
#define dotc dot
#endif
SUM(total, WEFT_SUM, false)
SUM(asum, WEFT_ASUM, false)
SUM(nrm2, WEFT_NRM2, false)

static bool iamax(int64_t n, weft_plain_vector x, weft_plain_vector y, void *result) {
  if (WEFT_UNLIKELY(x.stride != 1)) return fold_copies(iamax, false, n, x, y, result);
  real greatest;
  int64_t place;
  WITH_WIDTH(n, LANES, place = find_largest(width, x.data, n, &greatest));
  if (place >= 0) memcpy(result, &place, sizeof place);
  return place >= 0;
}

const weft_direct_kernels WEFT_PASTE(weft_direct_, ISA_AND_TYPE) = {
    {fill, copy, swap, scal, axpy, axpby, rot},
    {dot, dotc, total, asum, nrm2, iamax},
    DIRECT(gemv),
    DIRECT(ger),
    DIRECT(solve),
    DIRECT(gemm),
    DIRECT(chains)};
