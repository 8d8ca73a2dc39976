/* The method: how a product of one shape runs on the GPU. Strided and grouped batches share it.
   Every function here that takes a queue needs the queue's context entered. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_METHOD_H
#define WEFT_BACKENDS_CUDA_GEMM_METHOD_H

#include "backends/cuda/gemm/cublas.h"
#include "backends/cuda/gemm/job.h"
#include "blas/gemm/backend.h"

typedef struct {
  weft_cuda_job job; /* complete except for its scalars */
  weft_cuda_kernel kernel;
  weft_gemm_path path;
  int threads, shared_bytes;
  int resident_blocks; /* that the device runs at once; set by weft_cuda_prepare() */
  int64_t tile_count;
  weft_cublas_call cublas; /* tried first; the kernel runs whatever cuBLAS cannot */
} weft_cuda_method;

/* A tile stops growing before it leaves a multiprocessor with fewer than this. */
enum { WEFT_LEAST_TILES_PER_MULTIPROCESSOR = 2 };

typedef struct {
  weft_gemm_axis along; /* the loop that a tile's matrices lie along; no steps if `by_pointers` */
  int64_t least_tiles;
  bool by_pointers, is_pipelined;
  bool in_chains; /* the tile depends on C alone if it can, so that a chain keeps its blocks */
  int kibibytes;  /* of shared memory for a block, or 0 for the usual amount */
} weft_cuda_request;

/* Chooses the unit, kernel and tile. The request's last three fields never change the unit. */
void weft_cuda_choose(const weft_space *space, const weft_gemm_shape *shape,
                      const weft_cuda_request *request, weft_cuda_method *method);

/* How a unit reads shared memory. */
typedef struct {
  int skews[WEFT_OPERANDS]; /* the padding for a pitch that is a multiple of twice this */
  bool uses_grain;
  int fragment_bits; /* the bits in an element if the unit uses ldmatrix, else 0 */
} weft_cuda_reading;

static inline bool weft_cuda_has_one_stage(const weft_cuda_job *job) {
  return job->tile[WEFT_LOOP_K] >= job->extents[WEFT_LOOP_K];
}

/* Places the operands of a job whose tile is set, and returns the shared memory that it needs. */
int64_t weft_cuda_lay_out(weft_cuda_job *job, const weft_cuda_reading *reading, bool by_pointers);

static inline weft_cuda_divisor weft_cuda_divisor_of(int64_t value) {
  return (weft_cuda_divisor){(uint32_t)value, UINT32_MAX / (uint32_t)value};
}

/* Readies the kernel and cuBLAS, so that a run has nothing to load or allocate. */
weft_status weft_cuda_prepare(const char *operation, weft_cuda_queue *queue,
                              weft_cuda_method *method);

/* The blocks to launch, for a kernel whose blocks each take every grid's worth of `blocks`. */
unsigned weft_cuda_grid_of(const weft_cuda_queue *queue, int64_t blocks);

/* Launches the method's job as the kernel's own argument. The work comes with its operands and its
   job's scalars, and this fills in the rest. */
weft_status weft_cuda_launch_job(const char *operation, const weft_cuda_queue *queue,
                                 const weft_cuda_method *method, weft_cuda_work *work);

/* A scalar in the host's memory is read now, and any other by the kernel. */
weft_scalar weft_cuda_scalar_of(const weft_scalar *scalar);
void weft_cuda_set_scalars(weft_cuda_job *job, const weft_scalar *alpha, const weft_scalar *beta);

void weft_cuda_describe(const weft_cuda_method *method, bool by_cublas, weft_gemm_info *info);

/* Each kind of plan starts with this, for weft_gemm_backend.destroy_plan. */
typedef void (*weft_cuda_destructor)(void *state);

/* The grouped half of weft_gemm_backend. */
weft_status weft_cuda_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, bool once, void **state);
weft_status weft_cuda_run_grouped(const char *operation, void *state, const weft_gemm_list *list);
void weft_cuda_describe_grouped(const void *state, int64_t member,
                                const weft_gemm_operands *scalars, weft_gemm_info *info);

#endif
