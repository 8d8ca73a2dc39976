/* The contract of the GEMM kernels. kernels/kernels.c is compiled once for each instruction set and
   type, and each time defines one weft_gemm_kernels. All addresses and steps are in bytes.

   Every kernel computes an element of C in the same way, which is why the bits do not depend on
   the path: s is a chain of FMAs over ascending k that starts from zero, and C becomes
   fma(beta, C, alpha * s). A complex s is four such chains, added at the end. */
#ifndef WEFT_BACKENDS_HOST_GEMM_KERNELS_H
#define WEFT_BACKENDS_HOST_GEMM_KERNELS_H

#include "blas/gemm/backend.h"

enum {
  WEFT_TILE_VECTORS = 5,
  WEFT_TILE_COLUMNS = 12,
  WEFT_SMALL_SIDE = 8,
  WEFT_SHALLOW_DEPTH = 16,
  WEFT_REGISTER_DEPTH = 5,
  WEFT_REGISTER_WORDS = 32
};

/* A scalar with no imaginary part is applied as a real one, so 1 changes nothing, not even an
   infinity. */
typedef enum {
  WEFT_FACTOR_ZERO,
  WEFT_FACTOR_ONE,
  WEFT_FACTOR_REAL,
  WEFT_FACTOR_COMPLEX
} weft_factor_kind;

typedef struct {
  union {
    float f32[2];
    double f64[2];
    int32_t i32;
  } value; /* real and imaginary, in the operands' precision; unread for 0 and 1 */
  weft_factor_kind kind;
} weft_factor;

/* What one thread needs for one run, beside the operands. */
typedef struct {
  weft_factor alpha, beta;
  bool conjugate_a, conjugate_b;
  weft_gemm_update update; /* WEFT_GEMM_GENERAL if either is conjugated */
  char *workspace;
} weft_gemm_epilogue;

/* Memory to ask for while computing: each tile prefetches `lines` times at `at`, moving it on. */
typedef struct {
  weft_gemm_place at;
  int64_t lines;
  weft_gemm_offsets step;
} weft_gemm_prefetch;

/* A row of `panels` tiles side by side, in each of `count` matrices. */
typedef struct {
  int64_t depth; /* 1 to WEFT_GEMM_DEPTH */
  int64_t rows;  /* elements in a tile's column; for a tile of lanes, matrices in its vector */
  int64_t panels;
  int64_t a_depth, b_depth; /* steps along k */
  int64_t b_column, c_column;
  int64_t a_row, c_row;         /* one element, but for tiles of lanes and a small kernel's A */
  weft_gemm_offsets step;       /* to the next matrix */
  weft_gemm_prefetch *prefetch; /* may be NULL */
  int64_t span; /* small kernels instead prefetch this many bytes for each matrix; may be 0 */
} weft_tile_job;

/* `count` and `panels` are at least 1. */
typedef void weft_tile_function(const weft_tile_job *job, const weft_gemm_epilogue *epilogue,
                                const char *a, const char *b, char *c, int64_t count);
typedef weft_tile_function *weft_tile;

/* Dense matrices so small that one or two registers hold whole ones. For k = 0, word w of the C
   registers needs word a_words[w] of the A registers and b_words[w] of B's; a word is 4 bytes. */
typedef struct {
  uint8_t a_words[WEFT_REGISTER_WORDS], b_words[WEFT_REGISTER_WORDS];
  int a_depth, b_depth;   /* words along k */
  weft_gemm_offsets step; /* to the next registerful */
  bool streaming;
} weft_register_job;

/* Where a permutation across the whole register is slow, these cases have kernels without one. A
   piece is 16 bytes. */
typedef enum {
  WEFT_REGISTERS_ANY,
  WEFT_REGISTERS_PIECES,  /* each piece of C needs only the same piece of A and of B */
  WEFT_REGISTERS_COLUMNS, /* one matrix, and each column of A and of B is a piece */
  WEFT_REGISTER_KINDS
} weft_register_kind;

/* Reads whole registers at each of `count` steps, so the operands must go on that far. */
typedef void (*weft_register_kernel)(const weft_register_job *job,
                                     const weft_gemm_epilogue *epilogue, const char *a,
                                     const char *b, char *c, int64_t count);

/* Copies `count` blocks of any strides to column-major ones. It may write anything to the rest of
   each destination column's last vector. */
typedef struct {
  int64_t rows, columns, count;
  int64_t src_row, src_column, src_step;
  int64_t dst_column, dst_step;
} weft_pack_job;

typedef struct weft_gemm_kernels {
  int size_shift;  /* log2 of the bytes in an element */
  int lanes_shift; /* log2 of the elements in a vector */

  /* tiles[v][n - 1] is v vectors by n columns, for v up to `most_vectors` and n up to
     most_columns[v]. The job's rows reach into the last vector. tiles[0] is for less than one. */
  int most_vectors;
  int parts;
  bool few_registers; /* otherwise the tallest and widest tiles are always the quickest */
  int block_vectors;  /* the best height when A comes from level 2 */
  int most_columns[WEFT_TILE_VECTORS + 1];
  weft_tile tiles[WEFT_TILE_VECTORS + 1][WEFT_TILE_COLUMNS];

  /* small[m - 1][k - 1] holds all of an m x k A in registers, and takes one column as a panel.
     A's rows or its columns are contiguous. NULL where A does not fit. */
  weft_tile small[WEFT_SMALL_SIDE][WEFT_SMALL_SIDE];

  /* The same for a batch of column-major matrices that lie end to end, and an update that is not
     WEFT_GEMM_GENERAL. Two more matrices must follow, whose C is to be computed next. */
  weft_tile dense[WEFT_SMALL_SIDE][WEFT_SMALL_SIDE];

  /* shallow[v - 1][k - 1] is like a small kernel, for rows that reach into vector v. A's columns
     and B's are contiguous; past WEFT_SMALL_SIDE, B is dense. NULL where A does not fit. */
  weft_tile shallow[2][WEFT_SHALLOW_DEPTH];

  /* lane_tiles[m][n - 1] is m rows by n columns of a vector's worth of interleaved matrices.
     lane_tiles[0][0] is one element of fewer matrices than that. */
  int lane_rows, lane_columns;
  weft_tile lane_tiles[4][4];

  /* in_registers[kind][r - 1][k - 1] has r registers to an operand; NULL where there is none. */
  weft_register_kernel in_registers[WEFT_REGISTER_KINDS][2][WEFT_REGISTER_DEPTH];

  void (*pack)(const weft_pack_job *job, char *dst, const char *src);

  /* C = beta C along one line of `count` elements. */
  void (*scale)(const weft_factor *beta, char *c, int64_t step, int64_t count);

  /* Kernels with the same arithmetic on vectors of half the length, or NULL. */
  const struct weft_gemm_kernels *shorter;
} weft_gemm_kernels;

/* The tiles for a slab of this many rows, by width. */
static inline const weft_tile *weft_tiles_for(const weft_gemm_kernels *kernels, int64_t rows) {
  const int shift = kernels->lanes_shift;
  return kernels->tiles[rows >> shift == 0 ? 0 : ((rows - 1) >> shift) + 1];
}

#endif
