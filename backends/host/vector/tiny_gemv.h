/* A batch of gemv whose matrices have 2 to 4 rows and columns, with a SIMD lane for each row. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_TINY_GEMV_H
#define WEFT_BACKENDS_HOST_VECTOR_TINY_GEMV_H

#include "backends/host/vector/sums.h"

enum { TINY_SIDE = 4 };

static bool is_tiny_gemv(const weft_fold *f) {
  const weft_slot *slots = f->loops.slots, *out = &slots[WEFT_OUT];
  const int64_t rows = f->loops.extents[0];
  return f->op == WEFT_DOT && rows >= 2 && rows <= TINY_SIDE && f->length >= 2 &&
         f->length <= TINY_SIDE && slots[WEFT_X].access == WEFT_STRIDED &&
         slots[WEFT_Y].access == WEFT_STRIDED && slots[WEFT_Y].steps[0] == 0 &&
         out->access == WEFT_STRIDED && out->steps[0] == ELEMENT_BYTES &&
         slots[WEFT_P].steps[0] == 0 && slots[WEFT_Q].steps[0] == 0 &&
         slots[WEFT_P].steps[1] == 0 && slots[WEFT_Q].steps[1] == 0;
}

/* Loads `count` elements. The other lanes repeat them, and so raise no exception of their own. */
WEFT_INLINE vec load_apart(const char *p, int64_t step, const int count) {
  if (count == 1) return vec_load_repeated(p);
  if (ELEMENT_BYTES == 16) return vec_load_pieces(p, (const int64_t[]){0, step}, 1);
  vec x = vec_load_repeated(p);
  UNROLLED
  for (int i = 1; i < count; i++) x = vec_with_element(x, vec_load_repeated(p + i * step), i);
  return x;
}

typedef struct {
  const char *a, *x;
  char *y;
  int64_t a_row, a_column, x_step;
  vec signs;
} tiny_product;

/* Returns the sums of `count` rows, from row `first`, in the order of the fixed tree. */
WEFT_INLINE vec sum_rows(const int count, const int first, const int columns, tiny_product p) {
  vec terms[TINY_SIDE];
  UNROLLED
  for (int l = 0; l < columns; l++) {
    terms[l] = mul_add(load_apart(p.a + first * p.a_row + l * p.a_column, p.a_row, count),
                       multiplier_at(p.x + l * p.x_step, p.signs), vec_zero());
  }
  if (columns > 2) terms[0] += terms[2];
  if (columns > 3) terms[1] += terms[3];
  return terms[0] + terms[1];
}

WEFT_INLINE void multiply_tiny(const int rows, const int columns, tiny_product p, const outlet *o) {
  enum { MOST_VECTORS = (TINY_SIDE + LANES - 1) / LANES };
  vec sums[MOST_VECTORS];
  UNROLLED
  for (int first = 0; first < rows; first += LANES)
    sums[first / LANES] = sum_rows((int)min_i64(rows - first, LANES), first, columns, p);
  UNROLLED
  for (int first = 0; first < rows; first += LANES) {
    const int count = (int)min_i64(rows - first, LANES);
    char *const y = p.y + (int64_t)first * ELEMENT_BYTES;
    const vec sum = sums[first / LANES];
    vec result = plus_scaled(vec_zero(), PARTS == 2 ? vec_flip(sum, o->signs) : sum, o->alpha);
    if (!o->beta.is_zero)
      result = plus_scaled(result, load_apart(y, ELEMENT_BYTES, count), o->beta);
    vec_store_edge(y, result, edge_of(count));
  }
}

WEFT_INLINE void multiply_batch(const int rows, const int columns, const weft_fold *f,
                                const weft_chunk *c, int64_t count) {
  const weft_slot *slots = f->loops.slots;
  const int64_t a_step = slots[WEFT_X].steps[1], x_step = slots[WEFT_Y].steps[1],
                y_step = slots[WEFT_OUT].steps[1];
  outlet o = outlet_of(f, c->at);
  tiny_product p = {c->at[WEFT_X],
                    c->at[WEFT_Y],
                    c->at[WEFT_OUT],
                    slots[WEFT_X].steps[0],
                    f->along[WEFT_X],
                    f->along[WEFT_Y],
                    turning_signs(f->conjugates_y)};
  if (o.beta.is_zero && o.alpha.is_real &&
      !o.alpha.is_zero) { /* a copy of the loop that tests nothing */
    o.beta.is_zero = o.alpha.is_real = true, o.alpha.is_zero = false;
    for (; count > 0; count--, p.a += a_step, p.x += x_step, p.y += y_step)
      multiply_tiny(rows, columns, p, &o);
  }
  for (; count > 0; count--, p.a += a_step, p.x += x_step, p.y += y_step)
    multiply_tiny(rows, columns, p, &o);
}

#define IF_SIDES(m, n) \
  if (b.length == (m) && f->length == (n)) multiply_batch(m, n, f, &c, b.rows)

ENTRY(tiny_gemv) {
  const weft_fold *f = arguments;
  EACH_BLOCK(b, pass) {
    if (b.length == 1) { /* at the edge of a thread's share */
      fold_portably(f, b.i, b.j, b.k);
      continue;
    }
    weft_chunk c;
    weft_find_chunk(f, b.i, b.j, b.k, &c);
    IF_SIDES(2, 2);
    IF_SIDES(2, 3);
    IF_SIDES(2, 4);
    IF_SIDES(3, 2);
    IF_SIDES(3, 3);
    IF_SIDES(3, 4);
    IF_SIDES(4, 2);
    IF_SIDES(4, 3);
    IF_SIDES(4, 4);
  }
}

#endif
