/* The solvers that both the library and users' kernels have, for one type. lanes.h says what must
   have been defined. */
/* clang-format off */
#include <weft/kernel/detail/solvers/numbers.inc>
#include <weft/kernel/detail/solvers/lines.inc>
#include <weft/kernel/detail/solvers/scaling.inc>
#include <weft/kernel/detail/solvers/equations.inc>
#include <weft/kernel/detail/solvers/triangles.inc>
#include <weft/kernel/detail/solvers/lu.inc>
#include <weft/kernel/detail/solvers/cholesky.inc>
#include <weft/kernel/detail/solvers/reflectors.inc>
#include <weft/kernel/detail/solvers/rotations.inc>
#include <weft/kernel/detail/solvers/eigh.inc>
/* clang-format on */
