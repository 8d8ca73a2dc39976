/* The sums of a block of vectors, or of the chunks of one long vector. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_SUMS_H
#define WEFT_BACKENDS_HOST_VECTOR_SUMS_H

#include "backends/host/simd/blocks.h"
#include "backends/host/vector/across.h"
#include "backends/host/vector/along.h"
#include "backends/host/vector/results.h"

/* Which way the SIMD lanes run: along one vector's elements, across neighbouring vectors, or
   through a few vectors that are interleaved with no gaps. */
typedef enum { ALONG, ACROSS, ACROSS_SHARING_Y, INTERLEAVED, NEITHER } direction;

/* The most bytes in a row that is worth reading several times. A longer row is likely to come from
   memory. */
enum { LONGEST_REVISITED = 8192 };

/* sums_along() and sums_across() each find the sums of `count` neighbouring vectors. They work in
   `sums`, which must be this long. */
enum { SUMS_VECTORS = 6 * ACROSS_VECTORS };

WEFT_INLINE void sums_along(const int op, terms t, int64_t x_step, int64_t y_step, int64_t count,
                            vec *sums) {
  vec *const rows = sums + ACROSS_VECTORS;
  int64_t r = 0;
  if (op == WEFT_DOT && t.count > WEFT_WARP_SIZE && y_step == 0 &&
      (WEFT_WARP_SIZE <= 4 * LANES || t.count * ELEMENT_BYTES <= LONGEST_REVISITED)) {
    for (; r + 2 <= count; r += 2, t.x += 2 * x_step) two_dots_along(t, x_step, rows + r);
  }
  WITH_WIDTH(
      t.count, LANES,
      for (; r < count; r++, t.x += x_step, t.y += y_step) rows[r] = sum_along(op, width, t));
  for (; r % LANES != 0; r++) rows[r] = vec_zero();
  for (int64_t v = 0; v * LANES < count; v++) sums[v] = fold_each(rows + v * LANES);
}

WEFT_INLINE void sums_across(const int op, const bool shares_y, const int width, terms t,
                             int64_t count, vec *sums) {
  if (width == 0) {
    long_sum_across(op, shares_y, t, count, sums);
    return;
  }
  /* Two vectors at once share the loads of y. */
  const int vectors = op == WEFT_DOT && shares_y ? 2 : 1;
  for (; count > (vectors - 1) * (int64_t)LANES;
       count -= vectors * (int64_t)LANES, sums += vectors) {
    short_sum_across(op, shares_y, vectors, width, t,
                     edge_of(min_i64(count - (vectors - 1) * (int64_t)LANES, LANES)), sums);
    t = moved_across(shares_y, t, vectors);
  }
  if (vectors > 1 && count > 0) short_sum_across(op, shares_y, 1, width, t, edge_of(count), sums);
}

/* The most bytes in one element of all interleaved vectors. With more, lanes run across them. */
enum { LONGEST_INTERLEAVED = 256 };

/* Any 32 elements of all `count` vectors are one dense row, which has an element for each lane of
   each vector's tree. So the rows are summed, and the sum is then folded in half five times. */
WEFT_INLINE void sums_interleaved(const int op, terms t, int64_t count, vec *sums) {
  const int64_t row = WEFT_WARP_SIZE * count, rest = t.count % WEFT_WARP_SIZE;
  t.x_step *= WEFT_WARP_SIZE, t.y_step *= WEFT_WARP_SIZE;
  for (int64_t v = 0; v < row / LANES; v++) sums[v] = vec_zero();
  for (int64_t left = t.count / WEFT_WARP_SIZE; left > 0; left -= STREAMS) {
    t.count = min_i64(left, STREAMS);
    sweep_row(op, false, t, row, false, 0, sums);
    t = advanced(t, t.count);
  }
  t.count = 1;
  sweep_row(op, false, t, rest * count, false, 0, sums);
  char *const all = (char *)sums;
  for (int64_t half = row / 2; half >= count; half /= 2) {
    for (int64_t e = 0; e < half; e += LANES) {
      const vec_edge edge = edge_of(min_i64(half - e, LANES));
      char *const low = all + e * ELEMENT_BYTES;
      const vec sum = vec_load_edge(low, edge) + vec_load_edge(low + half * ELEMENT_BYTES, edge);
      vec_store_edge(low, sum, edge);
    }
  }
}

WEFT_INLINE void sum_block(const int op, const direction way, const weft_fold *f, block b,
                           const weft_chunk *c) {
  const weft_slot *slots = f->loops.slots;
  const int64_t at_once = way == ALONG ? ACROSS_VECTORS : ACROSS_LANES;
  const bool factors_vary = slots[WEFT_P].steps[1] != 0 || slots[WEFT_Q].steps[1] != 0;
  terms t = {
      NULL, NULL, c->count, f->along[WEFT_X], f->along[WEFT_Y], turning_signs(f->conjugates_y)};
  outlet o = outlet_of(f, c->at);
  char *at[WEFT_SLOTS];
  memcpy(at, c->at, sizeof at);
  vec sums[SUMS_VECTORS];
  for (int64_t j = b.j; j < b.j + b.rows; j++, step_to_next_row(&f->loops, at)) {
    if (WEFT_UNLIKELY(factors_vary)) take_factors(f, at, &o);
    for (int64_t first = 0; first < b.length; first += at_once) {
      const int64_t count = min_i64(b.length - first, at_once);
      t.x = at[WEFT_X] + first * slots[WEFT_X].steps[0],
      t.y = at[WEFT_Y] + first * slots[WEFT_Y].steps[0];
      if (way == ALONG) {
        sums_along(op, t, slots[WEFT_X].steps[0], slots[WEFT_Y].steps[0], count, sums);
      } else if (way == INTERLEAVED) { /* a thread's share may start or end among the vectors */
        const int64_t skipped = b.k * ELEMENT_BYTES;
        t.x -= skipped, t.y -= op == WEFT_DOT ? skipped : 0;
        sums_interleaved(op, t, f->loops.extents[0], sums);
        memmove(sums, (char *)sums + skipped, (size_t)count * ELEMENT_BYTES);
        memset((char *)sums + count * ELEMENT_BYTES, 0, VEC_BYTES);
      } else {
        WITH_WIDTH(t.count, 4, sums_across(op, way == ACROSS_SHARING_Y, width, t, count, sums));
      }
      int64_t k = 0;
      for (const vec *sum = sums; k < count; k += LANES, sum++) {
        if (k + LANES <= count ? deliver(op, &o, at[WEFT_OUT], first + k, *sum, edge_of(LANES))
                               : deliver(op, &o, at[WEFT_OUT], first + k, *sum, edge_of(count - k)))
          continue;
        deliver_one_by_one(f, b.i, j, b.k + first + k, *sum, (int)min_i64(count - k, LANES));
      }
    }
  }
}

WEFT_INLINE void sum_blocks(const int op, const direction way, const weft_fold *f,
                            const weft_pass *pass) {
  EACH_BLOCK(b, pass) {
    weft_chunk c;
    weft_find_chunk(f, b.i, b.j, b.k, &c);
    sum_block(op, way, f, b, &c);
  }
}

/* Sums the chunks of a single dense vector. The chunks follow each other in memory, and so do their
   values. */
WEFT_INLINE void sum_chunks(const int op, const weft_fold *f, const weft_pass *pass) {
  const int64_t first = pass->as.loop.start[0], end = first + pass->as.loop.count;
  weft_chunk c;
  weft_find_chunk(f, first, 0, 0, &c);
  terms t = {c.at[WEFT_X], c.at[WEFT_Y], 0, 0, 0, turning_signs(f->conjugates_y)};
  for (int64_t i = first; i < end; i++, t.x += (int64_t)WEFT_CHUNK * ELEMENT_BYTES,
               t.y += (int64_t)WEFT_CHUNK * ELEMENT_BYTES) {
    t.count = min_i64(f->length - i * WEFT_CHUNK, WEFT_CHUNK);
    const vec sum = fold_one(sum_along(op, 0, t));
    if (op == WEFT_NRM2 &&
        !weft_squares_stand(PARTS == 1 ? sum[0] : sum[0] + sum[1], REAL_BYTES == 4)) {
      deliver_one_by_one(f, i, 0, 0, sum, 1);
      continue;
    }
    memcpy(c.at[WEFT_OUT] + (i - first) * ELEMENT_BYTES, &sum, ELEMENT_BYTES);
    ((int64_t *)c.at[WEFT_SECOND_OUT])[i - first] = 0;
  }
}

#endif
