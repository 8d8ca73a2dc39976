/* The GEMM kernels for one instruction set and one type. The build compiles this file many times,
   defining:
     SIMD_HEADER    which of simd/ to use
     REAL_BYTES     4 or 8
     PARTS          1 for a real type, 2 for a complex one
     KERNELS_NAME   the name of the table, and SHORTER_NAME that of its `shorter`, if any
     WIDEN_A        if A has 16 bits, the function that loads it; the table then has only tiles
   ../kernels.h is the contract. */
#include <string.h>

#include "backends/host/gemm/kernels.h"
#include "backends/host/runtime/copy.h"
#include "backends/host/simd/elements.h"

#if REAL_BYTES == 4
#define FACTOR_PARTS(factor) ((factor).value.f32)
#else
#define FACTOR_PARTS(factor) ((factor).value.f64)
#endif

/* Each uses the ones before. */
/* clang-format off */
#include "backends/host/gemm/kernels/epilogue.inc"
#include "backends/host/gemm/kernels/prefetch.inc"
#include "backends/host/gemm/kernels/pack.inc"
#include "backends/host/gemm/kernels/tile.inc"
#include "backends/host/gemm/kernels/small.inc"
#include "backends/host/gemm/kernels/dense.inc"
#include "backends/host/gemm/kernels/shallow.inc"
#include "backends/host/gemm/kernels/registers.inc"
/* clang-format on */

#ifdef SHORTER_NAME
extern const weft_gemm_kernels SHORTER_NAME;
#endif

const weft_gemm_kernels KERNELS_NAME = {
    .size_shift = __builtin_ctz(ELEMENT_BYTES),
    .lanes_shift = __builtin_ctz(LANES),
    .most_vectors = MOST_VECTORS,
    .parts = PARTS,
    .few_registers = VEC_REGISTERS <= 16,
    .block_vectors = MOST_VECTORS < 3     ? MOST_VECTORS
                     : VEC_REGISTERS > 16 ? 4
                                          : 3,
    .most_columns = {MOST_COLUMNS(1), MOST_COLUMNS(1), MOST_COLUMNS(2), MOST_COLUMNS(3),
                     MOST_COLUMNS(4), MOST_COLUMNS(5)},
    .tiles = {EACH_TILE(TILE_ENTRY)},
#ifndef WIDEN_A
#if VEC_SMALL_KERNELS
    .small = {EACH_SMALL(SMALL_ENTRY)},
    .dense = {EACH_SMALL(DENSE_ENTRY)},
#endif
#if VEC_FMA_BROADCASTS
    .shallow = {EACH_SHALLOW(SHALLOW_ENTRY)},
#endif
#if !VEC_IS_HALF
    .lane_rows = LANE_ROWS,
    .lane_columns = LANE_COLUMNS,
    .lane_tiles = {EACH_LANE_TILE(LANE_TILE_ENTRY)},
#endif
#if VEC_PERMUTE_SOURCES > 0
    .in_registers = {EACH_REGISTER_KERNEL(REGISTER_KERNEL_ENTRY)},
#endif
    .pack = pack,
    .scale = scale,
#ifdef SHORTER_NAME
    .shorter = &SHORTER_NAME,
#endif
#endif
};
