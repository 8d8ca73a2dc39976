// The solvers for one type, as kernel.hpp calls them.
WEFT_FN void OWN(agree)(WHOLE *size, WHOLE *place) { agree(size, place); }

#include "blas/solve/kernels/run.inc"

template <>
struct solvers<NUMBER> {
  using real = PART;

  template <bool Reflects>
  WEFT_FN bool run(const weft_problem *p, real *room) {
    return (Reflects ? OWN(run_by_reflectors)(p, room) : OWN(run_by_elimination)(p, room)) != 0;
  }
};
