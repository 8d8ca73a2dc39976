/* The method: how a product of one shape runs on the GPU. Strided and grouped batches share it. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_METHOD_H
#define WEFT_BACKENDS_CUDA_GEMM_METHOD_H

#include "backends/cuda/gemm/cublas.h"
#include "backends/cuda/gemm/job.h"
#include "blas/gemm/backend.h"

/* A product in cuBLAS's terms. Sizes are in elements. */
typedef struct {
  int m, n, k, count; /* a count of 0 means that the product is not for cuBLAS */
  int operations[2], leading[WEFT_OPERANDS];
  long long strides[WEFT_OPERANDS];
} weft_cublas_call;

typedef struct {
  weft_cuda_job job; /* complete except for its scalars */
  weft_cuda_kernel kernel;
  weft_gemm_path path;
  int threads, shared_bytes;
  int64_t tile_count;
  weft_cublas_call cublas;     /* tried first; the kernel runs whatever cuBLAS cannot */
  atomic_bool cublas_declined; /* whether cuBLAS declined the last run */
} weft_cuda_method;

/* Chooses the unit, kernel and tile. A tile's matrices lie along the densest of the batch's loops.
   For a group `batch` is NULL, and the choice depends on C alone as far as it can, so that a chain
   can keep its blocks. */
void weft_cuda_choose(const weft_space *space, const weft_gemm_shape *shape,
                      const weft_gemm_batch *batch, weft_cuda_method *method);

/* How a unit reads shared memory. */
typedef struct {
  int skews[WEFT_OPERANDS]; /* the padding for a pitch that is a multiple of twice this */
  bool uses_grain;
  int fragment_bits; /* the bits in an element if the unit uses ldmatrix, else 0 */
} weft_cuda_reading;

/* Places the operands of a job whose tile is set, and returns the shared memory that it needs. */
int64_t weft_cuda_lay_out(weft_cuda_job *job, const weft_cuda_reading *reading);

static inline weft_cuda_divisor weft_cuda_divisor_of(int64_t value) {
  return (weft_cuda_divisor){(uint32_t)value, UINT32_MAX / (uint32_t)value};
}

/* Readies the kernel and cuBLAS, so that a run has nothing to load or allocate. This function and
   weft_cuda_launch_work() need the queue's context entered. */
weft_status weft_cuda_prepare(const char *operation, weft_cuda_queue *queue, bool once,
                              weft_cuda_method *method);

/* The thread blocks to launch, for a kernel whose blocks each take every grid's worth of `blocks`.
 */
unsigned weft_cuda_grid_of(const weft_cuda_queue *queue, int64_t blocks);

weft_status weft_cuda_launch_work(const char *operation, weft_cuda_queue *queue,
                                  weft_cuda_kernel kernel, int threads, int shared_bytes,
                                  const weft_cuda_work *work);

/* A scalar in the host's memory is read now, and any other by the kernel. */
weft_scalar weft_cuda_scalar_of(const weft_scalar *scalar);
void weft_cuda_set_scalars(weft_cuda_job *job, const weft_scalar *alpha, const weft_scalar *beta);

weft_cuda_entry weft_cuda_entry_of(const weft_gemm_shape *shape, const void *a, const void *b,
                                   void *c);

void weft_cuda_describe(const weft_cuda_method *method, weft_gemm_info *info);

/* Returns the cuBLAS call for a product. Its count is 0 unless the policy and the crossover give
   the product to cuBLAS. */
weft_cublas_call weft_cublas_call_for(const weft_space *space, const weft_gemm_shape *shape,
                                      const weft_gemm_axis *along);

/* Runs the product with cuBLAS, if cuBLAS can take these pointers and the job's scalars, and sets
 *ran to whether it did. */
weft_status weft_cublas_try(const char *operation, weft_cuda_queue *queue, weft_cuda_method *method,
                            const weft_cuda_job *job, const weft_cuda_entry *entry, bool *ran);

/* Each kind of plan starts with this, for weft_gemm_backend.destroy_plan. */
typedef void (*weft_cuda_destructor)(void *state);

/* The grouped half of weft_gemm_backend. */
weft_status weft_cuda_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, bool once, void **state);
weft_status weft_cuda_run_grouped(const char *operation, void *state, const weft_gemm_list *list);
void weft_cuda_describe_grouped(const void *state, int64_t member,
                                const weft_gemm_operands *scalars, weft_gemm_info *info);

#endif
