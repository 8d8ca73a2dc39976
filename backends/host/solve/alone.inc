/* The solvers for a matrix on its own, for one type. GEMM_KERNELS is that type's compiled tile, and
   ENTRY_NAME the name of the weft_room_solver. */

extern const weft_gemm_kernels GEMM_KERNELS;

/* GEMM's vectors run down its columns, so it computes C' -= B' A'. */
static void OWN(gemm)(NUMBER *c, SIZE c_down, const NUMBER *a, SIZE a_down, SIZE a_along,
                      const NUMBER *b, SIZE b_down, SIZE rows, SIZE columns, SIZE depth,
                      bool conjugates) {
  const int64_t size = sizeof(NUMBER);
  const weft_dtype real_type = sizeof(PART) == 4 ? WEFT_F32 : WEFT_F64,
                   complex_type = sizeof(PART) == 4 ? WEFT_CF32 : WEFT_CF64;
  const weft_descriptor d = {.m = {columns, {.a = size, .c = size}},
                             .n = {rows, {.b = a_down * size, .c = c_down * size}},
                             .k = {depth, {.a = b_down * size, .b = a_along * size}},
                             .alpha = WEFT_FACTOR_REAL,
                             .beta = WEFT_FACTOR_ONE,
                             .input = PARTS == 1 ? real_type : complex_type,
                             .output = PARTS == 1 ? real_type : complex_type,
                             .conjugate_b = PARTS == 2 && conjugates};
  weft_gemm_epilogue by = {.alpha.kind = WEFT_FACTOR_REAL, .beta.kind = WEFT_FACTOR_ONE};
  memcpy(&by.alpha.value, &(PART){-1}, sizeof(PART));
  memcpy(&by.beta.value, &(PART){1}, sizeof(PART));
  if (rows > 0 && columns > 0)
    GEMM_KERNELS.multiply(&d, &by, &(weft_gemm_place){(const char *)b, (const char *)a, (char *)c},
                          1);
}

#include "blas/solve/kernels/run.inc"

weft_room_solver ENTRY_NAME;
unsigned ENTRY_NAME(const weft_problem *p, void *room) {
  return (p->solver < WEFT_SOLVER_QR ? OWN(run_by_elimination)(p, room)
                                     : OWN(run_by_reflectors)(p, room)) != 0;
}
