/* SIMD kernels stand in for the portable kernels of blas/ on the operands where a compiler's
   vectors are slow: short vectors, complex numbers, and interleaved vectors. Each takes the
   arguments and indices of the portable loop, and gives the same bits. They are written once, over
   simd/rows.h, in the files called simd_*.c. */
#ifndef WEFT_BACKENDS_HOST_ISA_SIMD_KERNELS_H
#define WEFT_BACKENDS_HOST_ISA_SIMD_KERNELS_H

#include "backends/host/solve/rooms.h"
#include "blas/direct/kernels.h"
#include "blas/elementwise/backend.h"
#include "blas/solve/backend.h"
#include "blas/vector/backend.h"

/* A finder returns the SIMD kernel for these arguments, or NULL if it has none. */
typedef weft_host_entry weft_map_finder(const weft_map *m);
typedef weft_host_entry weft_fold_finder(const weft_fold *f);
typedef weft_host_entry weft_solve_finder(const weft_triangular *s);

/* The finders for one length of vector, indexed by weft_dtype. */
typedef struct {
  weft_map_finder *updates[WEFT_DTYPE_END], *complex_maps[WEFT_DTYPE_END];
  weft_fold_finder *folds[WEFT_DTYPE_END];
  weft_solve_finder *solves[WEFT_DTYPE_END];
  weft_map_finder *half_updates;
  weft_fold_finder *narrow_folds; /* for every type of 8 or 16 bits */
  weft_host_entry exact_sum;
  weft_room_kernels rooms;
  const weft_direct_kernels *direct[WEFT_CF64 + 1];
} weft_simd_kernels;

#define WEFT_DECLARE_FOUR(type, name) extern type name##_f32, name##_f64, name##_cf32, name##_cf64
#define WEFT_SIMD_ROW(dtype, name) [dtype] = &(name),

/* Defines weft_simd_<isa> from the objects of the build's weft_add_simd_kernels(<isa>). */
#define WEFT_DEFINE_SIMD_KERNELS(isa, vector_bytes)                                       \
  WEFT_DECLARE_FOUR(weft_map_finder, weft_updates_##isa);                                 \
  WEFT_DECLARE_FOUR(weft_fold_finder, weft_folds_##isa);                                  \
  WEFT_DECLARE_FOUR(weft_solve_finder, weft_solves_##isa);                                \
  WEFT_DECLARE_FOUR(weft_room_finder, weft_across_##isa);                                 \
  WEFT_DECLARE_FOUR(weft_room_solver, weft_alone_##isa);                                  \
  WEFT_DECLARE_FOUR(const weft_direct_kernels, weft_direct_##isa);                        \
  weft_room_driver weft_drive_##isa##_f32, weft_drive_##isa##_f64;                        \
  weft_map_finder weft_complex_##isa##_cf32, weft_complex_##isa##_cf64;                   \
  weft_map_finder weft_half_updates_##isa##_f32;                                          \
  weft_fold_finder weft_narrow_folds_##isa##_f32;                                         \
  void weft_exact_sum_##isa##_f64(const void *job, const weft_pass *pass,                 \
                                  const weft_team *member);                               \
  const weft_simd_kernels weft_simd_##isa = {                                             \
      {WEFT_OF_BLAS_TYPES(WEFT_SIMD_ROW, weft_updates_##isa)},                            \
      {[WEFT_CF32] = weft_complex_##isa##_cf32, [WEFT_CF64] = weft_complex_##isa##_cf64}, \
      {WEFT_OF_BLAS_TYPES(WEFT_SIMD_ROW, weft_folds_##isa)},                              \
      {WEFT_OF_BLAS_TYPES(WEFT_SIMD_ROW, weft_solves_##isa)},                             \
      weft_half_updates_##isa##_f32,                                                      \
      weft_narrow_folds_##isa##_f32,                                                      \
      weft_exact_sum_##isa##_f64,                                                         \
      {(vector_bytes),                                                                    \
       weft_drive_##isa##_f32,                                                            \
       weft_drive_##isa##_f64,                                                            \
       {WEFT_OF_BLAS_TYPES(WEFT_SIMD_ROW, weft_across_##isa)},                            \
       {WEFT_OF_BLAS_TYPES(WEFT_SIMD_ROW, weft_alone_##isa)}},                            \
      {WEFT_OF_BLAS_TYPES(WEFT_SIMD_ROW, weft_direct_##isa)}}

#endif
