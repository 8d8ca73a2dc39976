/* The contract of the GEMM kernels, which both C and CUDA C++ read.

   A block takes one tile of C: some rows and columns of some matrices. It copies the tile to shared
   memory, along with A and B for as much of k at a time as fits. An operand's area of shared memory
   is its room. The block's workers, which are threads or warps, each sum a few rows and columns
   there, and the block copies C back. Only the copies see the caller's strides and alignment, so
   every kernel takes every layout.

   If the job `is_pipelined`, there are only as many blocks as the device runs at once. Each takes
   many tiles, and fetches the next while it sums this one. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_JOB_H
#define WEFT_BACKENDS_CUDA_GEMM_JOB_H

#include <cuda_runtime_api.h>
#include <weft/scalar.h>

#include "backends/cuda/piece.h"
#include "blas/gemm/recipe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A's lines run along loop 0 and B's along loop 1, so an operand's number is also that loop's. */
enum { WEFT_OPERAND_A, WEFT_OPERAND_B, WEFT_OPERAND_C, WEFT_OPERANDS };
enum { WEFT_LOOP_M, WEFT_LOOP_N, WEFT_LOOP_K, WEFT_LOOP_BATCH, WEFT_NO_LOOP };

enum {
  WEFT_TILE_LEAST_THREADS = 64,
  WEFT_TILE_MOST_THREADS = 256,
  WEFT_TILE_HEADER_BYTES = 1152, /* of shared memory, where a block keeps its job */
  WEFT_TILE_PLACES = 3, /* tiles that a block knows of: being stored, being fetched, and the next */
  WEFT_WARP_ROWS = 32,  /* the most that a warp sums on tensor cores */
  WEFT_WARP_COLUMNS = 16
};

/* x / value is the high word of (x + 1) * inverse, while (x + 1) * value fits a word. */
typedef struct {
  uint32_t value, inverse;
} weft_cuda_divisor;

/* One of the three nested loops that copy an operand. The innermost loop makes a run, which has no
   gaps in shared memory. For that loop, `shared` is the bytes for each index of `loop`, including
   any loops that were merged into it, and `global` is the caller's stride in elements. */
typedef struct {
  int64_t global;
  int32_t shared, loop;
} weft_cuda_level;

/* The way, if any, in which an operand's room can be read in aligned pieces. A line is a row of A
   or C, or a column of B. */
typedef enum { WEFT_NO_GRAIN, WEFT_ACROSS_LINES, WEFT_ALONG_LINES } weft_cuda_grain;

/* Where one operand lies in global and shared memory, and how to copy it. Steps are in bytes. */
typedef struct {
  int64_t global[WEFT_NO_LOOP];
  int32_t shared[WEFT_NO_LOOP];
  int64_t origin;        /* from a pointer in an array to index 0 of each loop */
  int32_t offset, bytes; /* of its room */
  int32_t room_step;     /* to a second room, which is filled while the first is read; or 0 */
  int32_t list; /* where the pointers to a tile's matrices are kept, if it has several; or 0 */
  int32_t size; /* of an element */
  int32_t shift_mask; /* the address bits that it keeps in its room; 0 if it has a grain */
  int32_t list_mask;  /* the same for each pointer in its list */
  uint16_t grain;
  /* Both imply that runs are dense. `has_whole_steps`: the steps between runs are whole pieces. */
  bool is_one_run, has_whole_steps;
  weft_cuda_level levels[3];
  weft_cuda_divisor pieces[2]; /* in a run that starts at a piece's edge, and in one that may not */
  weft_cuda_divisor runs;      /* along levels[1] */
} weft_cuda_operand;

/* ldmatrix reads aligned pieces. If an operand's room does not have them, each stage is rewritten.
   Realigning moves whole runs to the edges of pieces. Packing takes an element at a time, converts
   it to the format to multiply, and lays k along each line. */
typedef enum { WEFT_READ_IN_PLACE, WEFT_REALIGNED, WEFT_PACKED } weft_cuda_rewriting;

/* Where ldmatrix finds A or B. */
typedef struct {
  int32_t offset, room_step, line_step, k_step, matrix_step, part_step;
  int32_t rewriting, is_across_lines;
  weft_cuda_divisor runs, pieces; /* to rewrite */
} weft_cuda_fragments;

typedef struct {
  weft_cuda_operand operands[WEFT_OPERANDS];
  weft_cuda_fragments fragments[2];
  int64_t extents[WEFT_NO_LOOP], tile_counts[WEFT_NO_LOOP];
  int32_t tile[WEFT_NO_LOOP]; /* along k it is all of k, or divides WEFT_GEMM_DEPTH */
  /* A worker's share of the tile is an item. Items are numbered along these three, and then through
     the rest of the tile's matrices. If k takes several stages, each item has a worker of its own,
     whose sums stay in registers. */
  weft_cuda_divisor lanes, rows, columns;
  int32_t items;
  int32_t warp_rows; /* WEFT_WARP_ROWS, or half that */
  bool is_pipelined;
  bool c_comes_late; /* C has one room, and is fetched with a tile's second stage */
  bool is_swapped;   /* A's pointers are in the caller's array for B, and B's in A's */
  bool conjugate_a, conjugate_b, conjugate_scalars;
  weft_gemm_recipe recipe;
  weft_tensor_model model;
  weft_scalar alpha, beta;
} weft_cuda_job;

/* A job on the entries of a grouped batch from `first` on. The segment's tiles are the blocks from
   the previous segment's `end` up to its own `end`. If that range is empty, the segment adds to the
   same C after the previous segment, in the same blocks. */
typedef struct {
  int64_t end;
  int32_t first;
  uint32_t job : 31, opens_launch : 1; /* the second is for the host alone */
} weft_cuda_segment;

typedef struct {
  int64_t extent, step[WEFT_OPERANDS];
} weft_cuda_outer_loop;

/* What checking arrays of pointers on the device found, as bits. */
enum { WEFT_VERDICT_REFUSED = 1, WEFT_VERDICT_MISALIGNED = 2 };

/* A kernel's argument. `jobs` and `segments` are tables on the device. If they are NULL, `job` and
   `segment` are used. */
typedef struct {
  const weft_cuda_job *jobs;
  const weft_cuda_segment *segments;
  int64_t segment_count, blocks;
  weft_cuda_job job;
  weft_cuda_segment segment;
  char *data[WEFT_OPERANDS]; /* the operands, or their arrays if `by_pointers` */
  const int *verdict;        /* NULL, or a verdict that may keep the kernel from running */
  bool by_pointers;
  bool only_if_misaligned; /* otherwise cuBLAS has the work */
  int64_t outer_count;     /* of the batch's loops beyond the job's own */
  weft_cuda_outer_loop outer[WEFT_MAX_RANK];
} weft_cuda_work;

typedef void (*weft_cuda_kernel)(weft_cuda_work);

/* Each returns the kernel for a recipe of its unit, with any operand type that the unit takes. A
   thread of an FMA kernel sums side x side elements, for a side of 2 to 4. A thread of a model
   kernel sums one element. */
weft_cuda_kernel weft_cuda_fma_kernel(weft_gemm_recipe recipe, int side);
weft_cuda_kernel weft_cuda_model_kernel(weft_gemm_recipe recipe);
weft_cuda_kernel weft_cuda_tensor_kernel(weft_gemm_recipe recipe);

cudaError_t weft_cuda_launch_tiles(weft_cuda_kernel kernel, const weft_cuda_work *work,
                                   unsigned blocks, unsigned threads, size_t shared_bytes,
                                   cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
