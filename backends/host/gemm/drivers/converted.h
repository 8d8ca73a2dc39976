/* The converted path, for every recipe that is not native. A few matrices at a time, or one block
   of a large one, go through the workspace: A and B are widened, rounded or paired there while they
   are in cache, and so is C if it cannot be summed into where it lies. Small 16-bit
   matrices skip all that, once they have a generated kernel. */
#ifndef WEFT_BACKENDS_HOST_GEMM_DRIVERS_CONVERTED_H
#define WEFT_BACKENDS_HOST_GEMM_DRIVERS_CONVERTED_H

#include "backends/host/gemm/drivers/method.h"

/* The loops of a block. */
enum { WEFT_ALONG_M, WEFT_ALONG_N, WEFT_ALONG_K, WEFT_ALONG_BATCH, WEFT_LOOPS };

/* Where one operand's part of a block is: a step for each loop, and 0 for one that it ignores. */
typedef struct {
  char *room;
  int64_t src[WEFT_LOOPS], dst[WEFT_LOOPS];
  int order[3]; /* its loops, the innermost first */
} weft_staging;

/* For inputs that are not side by side until `bring` has copied steps `first` to `first + depth -
   1` along k. It copies them to where the method has step 0. */
typedef struct {
  void (*bring)(const void *context, int64_t first, int64_t depth);
  const void *context;
} weft_gatherer;

typedef struct {
  const weft_gemm_method *method;
  const weft_gatherer *gatherer; /* may be NULL */
  const weft_narrow_set *kernels;
  int64_t extents[WEFT_LOOPS];   /* of the block in hand */
  weft_staging a, b, c, sums;    /* `sums` is not used by FMAs, which sum into C */
  weft_staging a_pairs, b_pairs; /* for the bf16 dot, beside the widened `a` and `b` */
  bool stages_c;
  char *spare; /* the rest of the workspace */
} weft_gemm_block;

/* The path as it is without a generated kernel for 16-bit operands. With a gatherer, there is one
   matrix of one block. */
void weft_gemm_in_stages(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count, const weft_gatherer *gatherer);

/* Makes the block the next part of k, from step `done` of `k`, and returns where its inputs are. */
static inline weft_gemm_place weft_next_stage(weft_gemm_block *block, weft_gemm_place at,
                                              int64_t done, int64_t k) {
  const int64_t depth = block->extents[WEFT_ALONG_K] = min_i64(k - done, WEFT_GEMM_DEPTH);
  if (!block->gatherer) return weft_gemm_move(at, block->method->k.step, done);
  if (depth > 0) block->gatherer->bring(block->gatherer->context, done, depth);
  return at;
}

/* Sizes a method's blocks for `count` matrices. Its piece starts as a whole product. */
void weft_gemm_choose_converted(int64_t count, weft_gemm_method *method);

/* The kernel that makes a recipe's sums, or NULL for FMAs. */
const weft_sum_kernel *weft_sum_kernel_of(const weft_gemm_method *method);

/* The FMAs on the block's staged operands. */
weft_descriptor weft_staged_piece(const weft_gemm_block *block);

/* Lays out the method's largest block, and returns its workspace. */
int64_t weft_gemm_lay_out_block(const weft_gemm_method *method, weft_gemm_block *block,
                                char *workspace);

/* Does the block's m x n, for all of k, into the C at `c`. `at` is the caller's A and B. */
void weft_gemm_block_by_sums(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                             weft_gemm_place at, char *c);

/* Does the block's m x n x k by the bf16 dot, if that gives the FMAs' bits and flags for these
   operands. Otherwise it returns false, and has not touched C. */
bool weft_gemm_try_bf16_dot(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                            weft_gemm_place at, char *c);

/* Converts each of the `parts` words of the operand's elements. */
void weft_stage(const weft_gemm_block *block, const weft_staging *operand, weft_converter convert,
                int parts, bool outwards, char *callers);

/* What makes f32 words of a floating-point recipe's operands. */
weft_converter weft_widener_of(const weft_gemm_block *block);

#endif
