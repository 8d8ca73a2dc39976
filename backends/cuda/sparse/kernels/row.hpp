// What a worker sees of its row: the operands along k, as if its terms lay side by side, and C.
#ifndef WEFT_BACKENDS_CUDA_SPARSE_KERNELS_ROW_HPP
#define WEFT_BACKENDS_CUDA_SPARSE_KERNELS_ROW_HPP

#include "backends/cuda/gemm/kernels/update.hpp"
#include "backends/cuda/sparse/job.h"

namespace weft {

// A place along a row's k, or a distance. The step is less than a term's k.
struct place {
  uint32_t term, step;
};

template <class Element, bool Aligned>
struct row {
  using stored = typename Element::stored;

  const weft_cuda_sparse_job &job;
  scalars &factors;
  char *c;
  uint32_t first_term, end;  // which are equal if there is nothing to multiply
  int shares[2];             // the worker's number along m and along n

  WEFT_METHOD bool has(place p) const { return p.term < end; }

  WEFT_METHOD place distance(uint32_t steps) const {
    const auto k = static_cast<uint32_t>(job.k > 0 ? job.k : 1);
    return {steps / k, steps % k};
  }

  WEFT_METHOD place moved(place p, place by) const {
    const uint32_t step = p.step + by.step, k = job.k;
    return {p.term + by.term + (step >= k), step >= k ? step - k : step};
  }

  WEFT_METHOD place next(place p) const { return moved(p, {0, 1}); }

  // Where line 0 of A or B has this place, which the row has.
  WEFT_METHOD const char *find(int operand, place p) const {
    const weft_cuda_term_operand &x = job.inputs[operand];
    const uint32_t matrix =
        x.indices ? load_global<uint32_t>(reinterpret_cast<const char *>(x.indices + p.term))
                  : p.term;
    return x.data + matrix * x.matrix_step + p.step * x.depth_step;
  }

  WEFT_METHOD stored input(int operand, const char *found, int line) const {
    return load<stored>(found + line * job.inputs[operand].line_step);
  }

  // As FMAs and the models take it.
  WEFT_METHOD typename Element::number factor(int operand, stored x) const {
    const int type = operand == A ? job.recipe.a : job.recipe.b;
    auto y = widened<Element>(x, type == WEFT_I8 ? 0x80 : 0);
    if constexpr (Element::is_single) {
      if (job.recipe.format == WEFT_FORMAT_F32) return y;
      UNROLLED
      for (float &part : y.at) part = rounded_to(job.recipe.format, part);
    }
    return y;
  }

  WEFT_METHOD update<Element> ending(bool first, bool last) const {
    return {factors, job.conjugate_a, job.conjugate_b, {first, last, first_term == end}};
  }

  WEFT_METHOD bool is_inside(int i, int j) const {
    return i < job.extents[M] && j < job.extents[N];
  }

  WEFT_METHOD typename Element::number read_c(const update<Element> &by, int i, int j) const {
    typename Element::number x;
    with_type_of_c<Element>(job.c_size, [&](auto type) {
      using of_c = decltype(type);
      x = widened<of_c>(by.reads_c() ? load<typename of_c::stored>(in_c(i, j))
                                     : negative_zero<of_c>());
    });
    return x;
  }

  WEFT_METHOD void write_c(int i, int j, typename Element::number x) const {
    with_type_of_c<Element>(job.c_size,
                            [&](auto type) { store(in_c(i, j), as_stored<decltype(type)>(x)); });
  }

  // For a sum that has run through the whole row.
  WEFT_METHOD void finish(int i, int j, const typename Element::sum &sum) const {
    const update<Element> by = ending(true, true);
    if (is_inside(i, j)) write_c(i, j, by.updated(sum, read_c(by, i, j)));
  }

  WEFT_METHOD char *in_c(int i, int j) const {
    return c + i * job.c_line_steps[M] + j * job.c_line_steps[N];
  }

  template <class T>
  WEFT_FN T load(const char *from) {
    if constexpr (Aligned) {
      return load_global<T>(from);
    } else {
      uint8_t bytes[sizeof(T)];
      UNROLLED
      for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = load_global<uint8_t>(from + i);
      T x;
      memcpy(&x, bytes, sizeof x);
      return x;
    }
  }

  template <class T>
  WEFT_FN void store(char *to, T x) {
    if constexpr (Aligned) {
      store_global(to, x);
    } else {
      uint8_t bytes[sizeof x];
      memcpy(bytes, &x, sizeof x);
      UNROLLED
      for (size_t i = 0; i < sizeof bytes; i++) store_global(to + i, bytes[i]);
    }
  }
};

}  // namespace weft

#endif
