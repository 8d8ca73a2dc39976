/* The solvers for any size, with a matrix in each lane of a vector. */
#include "backends/host/solve/across.h"

#define ROUTINE static WEFT_NOINLINE
#define TILE_ROWS (VEC_REGISTERS / 8)
#define TILE_PIECES (4 / PARTS)
#define BLOCK 4
#define SWEPT_ROWS (WIDTH / 2 + 1)
#include "blas/solve/kernels/run.inc"

static unsigned by_elimination(const weft_problem *p, void *room) {
  return lane_bits(OWN(run_by_elimination)(p, room) != 0);
}

static unsigned by_reflectors(const weft_problem *p, void *room) {
  return lane_bits(OWN(run_by_reflectors)(p, room) != 0);
}

#if PARTS == 1
static unsigned by_division(const weft_problem *p, void *room) {
  OWN(run_triangle)(p, room);
  return 0;
}
#endif

weft_room_finder WEFT_PASTE(weft_across_, ISA_AND_TYPE);
weft_room_solver *WEFT_PASTE(weft_across_, ISA_AND_TYPE)(const weft_problem *p) {
#if PARTS == 1
  weft_room_solver *const small = WEFT_PASTE(weft_small_, ISA_AND_TYPE)(p);
  if (small) return small;
  if (p->solver == WEFT_SOLVER_TRIANGLE) return by_division;
#endif
  return p->solver < WEFT_SOLVER_QR ? by_elimination : by_reflectors;
}
