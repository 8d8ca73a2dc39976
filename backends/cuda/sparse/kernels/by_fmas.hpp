// A thread that sums Rows x Columns elements by FMAs, in the host's order. Its lines are as far
// apart as there are workers, so that neighbouring threads read neighbouring lines.
#ifndef WEFT_BACKENDS_CUDA_SPARSE_KERNELS_BY_FMAS_HPP
#define WEFT_BACKENDS_CUDA_SPARSE_KERNELS_BY_FMAS_HPP

#include "backends/cuda/sparse/kernels/row.hpp"

namespace weft {

template <class Element, int Rows, int Columns>
class by_fmas {
  using sum = typename Element::sum;
  using number = typename Element::number;

 public:
  using element = Element;
  static constexpr int threads = 1, rows = Rows, columns = Columns;

  template <bool Aligned>
  WEFT_FN void run(const row<Element, Aligned> &r) {
    // Steps whose loads are all under way before the first is needed.
    constexpr int together = !Aligned ? 1 : Rows * Columns == 1 ? 4 : 2;
    number carried[Rows][Columns] = {};  // a 16-bit C, between one sum and the next
    place at = {r.first_term, 0};
    bool first = true;
    do {
      sum sums[Rows][Columns] = {};
      ROLLED
      for (int done = 0; done < WEFT_GEMM_DEPTH && r.has(at); done += together)
        add_steps<together>(r, at, sums);
      const bool last = !r.has(at);
      const update<Element> by = r.ending(first, last);
      each([&](int i, int j) {
        const int line = line_of(r, M, i), column = line_of(r, N, j);
        if (!r.is_inside(line, column)) return;
        const number c = by.updated(
            sums[i][j], Element::is_half && !first ? carried[i][j] : r.read_c(by, line, column));
        if (Element::is_half) carried[i][j] = c;
        if (!Element::is_half || last) r.write_c(line, column, c);
      });
      first = false;
    } while (r.has(at));
  }

 private:
  template <class Body>
  WEFT_FN void each(Body body) {
    UNROLLED
    for (int n = 0; n < Rows * Columns; n++) body(n % Rows, n / Rows);
  }

  template <class Row>
  WEFT_FN int line_of(const Row &r, int loop, int i) {
    return r.shares[loop] + i * r.job.workers[loop];
  }

  // A line past the edge repeats the last, and its sums are dropped.
  template <class Row, int Count>
  WEFT_FN void load_lines(const Row &r, int operand, place at,
                          typename Element::stored (&x)[Count]) {
    const char *found = r.find(operand, at);
    UNROLLED
    for (int i = 0; i < Count; i++)
      x[i] = r.input(operand, found, weft_min(line_of(r, operand, i), r.job.extents[operand] - 1));
  }

  template <int Steps, class Row>
  WEFT_FN void add_steps(const Row &r, place &at, sum (&sums)[Rows][Columns]) {
    constexpr int parts = Element::parts;
    typename Element::stored a[Steps][Rows] = {}, b[Steps][Columns] = {};
    int steps = 0;
    UNROLLED
    for (int s = 0; s < Steps; s++) {
      if (!r.has(at)) continue;
      load_lines(r, A, at, a[s]);
      load_lines(r, B, at, b[s]);
      at = r.next(at), steps++;
    }
    UNROLLED
    for (int s = 0; s < Steps; s++) {
      if (s >= steps) continue;
      number x[Rows], y[Columns];
      UNROLLED
      for (int i = 0; i < Rows; i++) x[i] = r.factor(A, a[s][i]);
      UNROLLED
      for (int j = 0; j < Columns; j++) y[j] = r.factor(B, b[s][j]);
      each([&](int i, int j) {
        UNROLLED
        for (int p = 0; p < parts * parts; p++)
          sums[i][j].at[p] = fused(x[i].at[p / parts], y[j].at[p % parts], sums[i][j].at[p]);
      });
    }
  }
};

}  // namespace weft

#endif
