/* The kernels weft_gather_items and weft_scatter_items. One index owns each element of the output,
   so neither needs an atomic. */
#ifndef WEFT_BLAS_SPARSE_KERNELS_EXCHANGE_H
#define WEFT_BLAS_SPARSE_KERNELS_EXCHANGE_H

#include "blas/operands/target.h"
#include "blas/sparse/exchange.h"
#include "core/view/convert.h"

WEFT_FN char *weft_place_in(weft_item_list list, int64_t item, int64_t element) {
  return list.data + item * list.item_step + element * list.element_step;
}

WEFT_FN int64_t weft_a_of(const weft_exchange_job *job, int64_t term) {
  return job->indices.a ? job->indices.a[term] : term;
}

WEFT_FN weft_element weft_fetched(const weft_exchange_job *job, int64_t item, int64_t element,
                                  int size, int word) {
  const weft_element x = weft_load_element(weft_place_in(job->from, item, element), size, word);
  return size > 4 && job->conjugates ? weft_conjugated(x, size) : x;
}

WEFT_FN void weft_gather_share(const weft_exchange_job *job, int64_t term, int64_t share, int size,
                               int word) {
  for (int64_t e = share; e < job->width; e += job->shares) {
    weft_store_element(weft_place_in(job->to, weft_a_of(job, term), e), size, word,
                       weft_fetched(job, job->indices.b[term], e, size, word));
  }
}

/* x + y, for reals or for each part of complex numbers. */
WEFT_FN weft_element weft_sum_of(weft_dtype dtype, weft_element x, weft_element y) {
  if (dtype == WEFT_F64 || dtype == WEFT_CF64) {
    x.low = weft_bits_of_f64(weft_f64_from_bits(x.low) + weft_f64_from_bits(y.low));
    if (dtype == WEFT_CF64)
      x.high = weft_bits_of_f64(weft_f64_from_bits(x.high) + weft_f64_from_bits(y.high));
    return x;
  }
  const float re = weft_f32_from_bits((uint32_t)x.low) + weft_f32_from_bits((uint32_t)y.low);
  const float im = dtype == WEFT_F32 ? 0
                                     : weft_f32_from_bits((uint32_t)(x.low >> 32)) +
                                           weft_f32_from_bits((uint32_t)(y.low >> 32));
  x.low = (uint64_t)weft_bits_of_f32(im) << 32 | weft_bits_of_f32(re);
  return x;
}

WEFT_FN void weft_scatter_share(const weft_exchange_job *job, int64_t row, int64_t share,
                                weft_dtype dtype, int size, int word) {
  const int64_t first = job->indices.starts[row], end = job->indices.starts[row + 1];
  for (int64_t e = share; e < job->width; e += job->shares) {
    char *const at = weft_place_in(job->to, row, e);
    weft_element sum = weft_load_element(at, size, word);
    for (int64_t term = first; term < end; term++)
      sum = weft_sum_of(dtype, sum, weft_fetched(job, weft_a_of(job, term), e, size, word));
    weft_store_element(at, size, word, sum);
  }
}

/* The usual job has items of one aligned f64 or f32. Its copy of the job says so in constants. */
WEFT_FN bool weft_is_usual(const weft_exchange_job *job, weft_exchange_job *usual) {
  *usual = *job;
  usual->width = usual->shares = 1, usual->conjugates = 0;
  return job->width == 1 && job->word == job->size &&
         (job->dtype == WEFT_F64 || job->dtype == WEFT_F32);
}

WEFT_FOR(weft_gather_items, weft_exchange_job, job, index) {
  weft_exchange_job usual;
  if (!weft_is_usual(job, &usual)) {
    const int64_t term = job->shares == 1 ? index : index / job->shares;
    weft_gather_share(job, term, index - term * job->shares, job->size, job->word);
  } else if (job->size == 8) {
    weft_gather_share(&usual, index, 0, 8, 8);
  } else {
    weft_gather_share(&usual, index, 0, 4, 4);
  }
}

WEFT_FOR(weft_scatter_items, weft_exchange_job, job, index) {
  weft_exchange_job usual;
  if (!weft_is_usual(job, &usual)) {
    const int64_t row = job->shares == 1 ? index : index / job->shares;
    weft_scatter_share(job, row, index - row * job->shares, job->dtype, job->size, job->word);
  } else if (job->size == 8) {
    weft_scatter_share(&usual, index, 0, WEFT_F64, 8, 8);
  } else {
    weft_scatter_share(&usual, index, 0, WEFT_F32, 4, 4);
  }
}

#endif
