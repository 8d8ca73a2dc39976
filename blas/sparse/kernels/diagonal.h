/* The kernel weft_take_diagonal. */
#ifndef WEFT_BLAS_SPARSE_KERNELS_DIAGONAL_H
#define WEFT_BLAS_SPARSE_KERNELS_DIAGONAL_H

#include "blas/operands/target.h"
#include "blas/sparse/diagonal.h"
#include "core/view/convert.h"

WEFT_FN weft_element weft_element_of_term(const weft_diagonal_job *job, int64_t term,
                                          int64_t offset) {
  const weft_block_list *from = &job->blocks;
  const int64_t block = job->indices.a ? job->indices.a[term] : term;
  return weft_load_element(from->data + block * from->steps[0] + offset, from->size, from->word);
}

/* Sums one element of the row's diagonal blocks, which are among terms `first` to `last`. A cf64
   holds an element of any type, and rounding a sum of two f32s twice changes nothing. */
WEFT_SIDE_FN weft_element weft_diagonal_sum(const weft_diagonal_job *job, int64_t row,
                                            int64_t first, int64_t last, int64_t offset) {
  double re = 0, im = 0;
  for (int64_t term = first; term <= last; term++) {
    if (job->indices.b[term] != row) continue;
    const weft_element x =
        weft_converted(weft_element_of_term(job, term, offset), job->blocks.dtype, WEFT_CF64);
    re = term == first ? weft_f64_from_bits(x.low) : re + weft_f64_from_bits(x.low);
    im = term == first ? weft_f64_from_bits(x.high) : im + weft_f64_from_bits(x.high);
    if (job->sums_in_f32) re = (float)re, im = (float)im;
  }
  weft_element sum = {weft_bits_of_f64(re), weft_bits_of_f64(im)};
  if (job->out.dtype != WEFT_I32) return weft_converted(sum, WEFT_CF64, job->out.dtype);
  sum.low = (uint64_t)(int64_t)re;
  return sum;
}

WEFT_FOR_2D(weft_take_diagonal, weft_diagonal_job, job, row, share) {
  int64_t first = 0, last = -1;
  for (int64_t term = job->indices.starts[row]; term < job->indices.starts[row + 1]; term++) {
    if (job->indices.b[term] != row) continue;
    if (last < 0) first = term;
    last = term;
  }
  const weft_block_list *to = &job->out;
  for (int64_t e = share; e < job->m * job->k; e += job->shares) {
    const int64_t j = e / job->m, i = e - j * job->m;
    const int64_t offset = i * job->blocks.steps[1] + j * job->blocks.steps[2];
    weft_element x = {0, 0};
    if (last >= 0) {
      x = first == last && to->dtype == job->blocks.dtype
              ? weft_element_of_term(job, first, offset)
              : weft_diagonal_sum(job, row, first, last, offset);
      if (job->conjugates) x = weft_conjugated(x, to->size);
    }
    weft_store_element(to->data + row * to->steps[0] + i * to->steps[1] + j * to->steps[2],
                       to->size, to->word, x);
  }
}

#endif
