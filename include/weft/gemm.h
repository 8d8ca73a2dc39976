/** @file
    Batched matrix products: C = alpha A B + beta C.

    The types may be:
    - the same for A, B and C: f16, bf16, f32, f64, cf32 or cf64;
    - f16 for both A and B, or bf16 for both, with f32 for C;
    - i8 or u8 for each of A and B, with i32 for C.

    The space's precision policy decides the arithmetic: see docs/precision.md.

    What holds for every call here:
    - The views may have any strides. To transpose or conjugate an operand, apply weft_transpose()
      or weft_conj() to its view.
    - If beta is 0, C is not read. If alpha or k is 0, A and B are not read.
    - On the host, a call raises the invalid and overflow exceptions that its documented arithmetic
      raises, and no spurious ones.
    - Only the elements of the views are read or written, never the gaps between them.
    - The bits of the result do not depend on the threads, the path, the layout or the batch,
      apart from the payloads of NaNs. The one exception is math=auto on a GPU, where each call
      picks the unit that multiplies (docs/gemm-cuda.md).
    - On CUDA a call is queued, and may return WEFT_ERROR_DEVICE. The matrices must stay valid until
      a fence; arrays in host memory only until the call returns.
    - Many threads may make calls at once, even on the same space or the same plan.

    After any of these errors, C is unchanged:
    - WEFT_ERROR_ARGUMENT: shapes or types that do not match, NULL data, data that is not in the
      memory that its view names, sizes that overflow 64 bits, or a C that shares a byte with
      itself, A, B or a scalar.
    - WEFT_ERROR_UNSUPPORTED: an element type that is not listed above, or a policy that the space
      cannot honour.
    - WEFT_ERROR_MEMORY: workspace could not be allocated. */
#ifndef WEFT_GEMM_H
#define WEFT_GEMM_H

#include <weft/api.h>
#include <weft/scalar.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/** One product, or a strided batch. The last two dimensions of a view are the matrix: A is m x k, B
    is k x n and C is m x n. Any earlier dimensions are the batch. The batch dimensions of A and B
    are broadcast to those of C, as in NumPy. */
WEFT_API weft_status weft_gemm(weft_space *space, weft_scalar alpha, weft_view a, weft_view b,
                               weft_scalar beta, weft_view c);

/** Products of one shape, whose matrices are named by pointers. */
typedef struct weft_gemm_group {
  int64_t count; /**< the number of products */
  /** @{ Views of rank 2 that give the type, memory, extents, strides and conjugation of each
      operand. Their `data` is ignored. */
  weft_view a, b, c;
  /** @} */
  uint64_t reserved[3]; /**< zero */
} weft_gemm_group;

/** A batch of mixed shapes. The pointer arrays list group 0's matrices, then group
    1's, and so on. alpha and beta have one entry for each group. With A[e], B[e] and C[e] for the
    matrices at a[e], b[e] and c[e], the result is that of this loop:

        for (g = 0, e = 0; g < group_count; g++)
          for (i = 0; i < groups[g].count; i++, e++)
            C[e] = alpha[g] * A[e] * B[e] + beta[g] * C[e];

    Several entries may name exactly the same C, with the same type, extents and strides. Those
    entries run in the loop's order, so with beta = 1 they accumulate. Any other overlap with a C is
    refused.

    On CUDA the three arrays of pointers may instead all be in device memory. They are then read in
    queue order, and must stay valid until a fence. No two entries may then share a C. The GPU
    checks only for a NULL pointer, and for a c[e] that equals a[e], b[e] or another c. If it finds
    one, the call writes nothing, and the next call that waits gives WEFT_ERROR_ARGUMENT. With
    check_overlap=0 it checks neither. */
WEFT_API weft_status weft_gemm_grouped(weft_space *space, int64_t group_count,
                                       const weft_gemm_group *groups, const weft_scalar *alpha,
                                       const void *const *a, const void *const *b,
                                       const weft_scalar *beta, void *const *c);

/** A pointer-array batch: weft_gemm_grouped() with one group. */
WEFT_API weft_status weft_gemm_pointers(weft_space *space, const weft_gemm_group *group,
                                        weft_scalar alpha, const void *const *a,
                                        const void *const *b, weft_scalar beta, void *const *c);

/** A call with its shapes checked, its path chosen and its workspace set aside. A plan keeps its
    space alive, and does not refer to the arguments that it was made from. */
typedef struct weft_gemm_plan weft_gemm_plan;

/** Plans a call of weft_gemm(). The views' `data` is ignored, and may be NULL. On failure `*plan`
    is NULL. */
WEFT_API weft_status weft_gemm_plan_create(weft_space *space, weft_view a, weft_view b, weft_view c,
                                           weft_gemm_plan **plan);

/** Plans a call of weft_gemm_grouped(). On failure `*plan` is NULL. */
WEFT_API weft_status weft_gemm_plan_create_grouped(weft_space *space, int64_t group_count,
                                                   const weft_gemm_group *groups,
                                                   weft_gemm_plan **plan);

/** Runs a plan from weft_gemm_plan_create(). The pointers take the place of the views' `data`.
    Pointers, scalars and overlap are checked as weft_gemm() checks them.

    A run allocates nothing, unless a call on another thread is using the workspace at that moment.
    On CUDA a run does not wait, so it can be captured in a graph. A captured run allocates
    workspace for that graph alone, and the plan or its space must outlive the graph. */
WEFT_API weft_status weft_gemm_plan_run(weft_gemm_plan *plan, weft_scalar alpha, const void *a,
                                        const void *b, weft_scalar beta, void *c);

/** As weft_gemm_plan_run(), but takes views. It refuses one that differs from the planned view in
    anything but its `data`, and a C from weft_read_only(). */
WEFT_API weft_status weft_gemm_plan_run_views(weft_gemm_plan *plan, weft_scalar alpha, weft_view a,
                                              weft_view b, weft_scalar beta, weft_view c);

/** Runs a plan from weft_gemm_plan_create_grouped(). The arrays are those of weft_gemm_grouped(),
    and get the same checks, except that those which have not changed since the last run are not
    checked in full again. Allocation and graphs are as for weft_gemm_plan_run(), but a run on
    arrays in device memory borrows workspace from the space. */
WEFT_API weft_status weft_gemm_plan_run_grouped(weft_gemm_plan *plan, const weft_scalar *alpha,
                                                const void *const *a, const void *const *b,
                                                const weft_scalar *beta, void *const *c);

/** Releases a plan. NULL is ignored. */
WEFT_API void weft_gemm_plan_destroy(weft_gemm_plan *plan);

/** How a plan runs. The strings are constants, and later versions may add new values. */
typedef struct weft_gemm_info {
  /** The method that the plan uses.
      - On the host: "registers", "direct", "packed", "interleaved", "blocked" or "converted".
      - On CUDA: "tiny", "tiled", "interleaved" or "cublas". If cuBLAS could not take the last run,
        the whole struct describes the kernel that ran in its place.
      - On any space: "scale" if k is 0, and "empty" if C has no elements. */
  const char *path;
  const char *isa;         /**< "generic", "avx2", "avx512", "neon" or "cuda" */
  int32_t threads;         /**< the most threads that a run uses; on CUDA, the threads in a block */
  int32_t prefetch;        /**< nonzero if the plan expects the batch to stream from main memory */
  int64_t workspace_bytes; /**< for each thread; on CUDA, a block's shared memory */

  /** What does the multiplying: "fma", "bf16_dot", "integer", "tensor", "cublas", "h100_model" or
      "a100_model". */
  const char *unit;
  /** The format that is multiplied: "f64", "f32", "tf32", "bf16", "f16" or "int8". */
  const char *operand_format;
  weft_dtype accumulator;     /**< the type of the sums: WEFT_F32, WEFT_F64 or WEFT_I32 */
  int32_t flushes_subnormals; /**< always 0: no unit treats subnormal operands or sums as zero */
  /** @{ The terms of an error bound. The bound assumes alpha = 1, beta = 0, IEEE's default
      rounding, no flush to zero and no overflow. The real and imaginary parts of an element of C
      then each differ from the exact product of the stored operands by at most

          relative_error * sum(|a| |b|) + operand_underflow * sum(|a| + |b|) + absolute_error

      where the sums are over k. */
  double relative_error, operand_underflow, absolute_error;
  /** @} */
  /** Where the code for most of the work comes from: "compiled" with the library, "generated" for
      this shape, or "raced" if it is the quickest of several that have been timed. */
  const char *kernel;
  uint64_t reserved[5]; /**< for later versions */
} weft_gemm_info;

/** Describes how a plan would now run with alpha = beta = 1. A race may later change its path and
   kernel, but never its arithmetic. For a grouped plan, `group` chooses the group to describe; for
   any other plan, pass 0. */
WEFT_API weft_status weft_gemm_plan_info(const weft_gemm_plan *plan, int64_t group,
                                         weft_gemm_info *info);

#endif
