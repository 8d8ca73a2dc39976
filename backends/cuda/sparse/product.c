/* Block-sparse products on a GPU: choosing the unit, and dealing the workers to thread blocks. */
#include "backends/cuda/blas/own_kernels.h"
#include "backends/cuda/gemm/method.h"
#include "backends/cuda/sparse/job.h"
#include "blas/sparse/backend.h"

/* The shape never matters, so a sparse product's bits follow from the policy. Under math=auto only
   the narrow formats go to tensor cores. FMAs then give the others the host's bits. */
static weft_gemm_recipe recipe_of(const weft_space *space, const weft_sparse_product *p) {
  weft_gemm_recipe recipe = p->shape.recipe;
  if (weft_setting(space, WEFT_KEY_MATH) == WEFT_MATH_AUTO &&
      !weft_formats[recipe.format].is_narrow)
    recipe.unit = recipe.format == WEFT_FORMAT_INT8 ? WEFT_UNIT_INTEGER : WEFT_UNIT_FMA;
  return recipe;
}

static bool is_aligned(const void *data, weft_dtype dtype) {
  return ((uintptr_t)data & (uintptr_t)(dtype_size(dtype) - 1)) == 0;
}

static weft_cuda_sparse_job job_of(const weft_sparse_product *p, weft_gemm_recipe recipe) {
  const weft_gemm_shape *shape = &p->shape;
  const weft_gemm_place at = p->start;
  return (weft_cuda_sparse_job){
      .inputs = {{at.a, p->indices.a, p->step.a, shape->m.step.a, shape->k.step.a},
                 {at.b, p->indices.b, p->step.b, shape->n.step.b, shape->k.step.b}},
      .c = at.c,
      .c_step = p->step.c,
      .c_line_steps = {shape->m.step.c, shape->n.step.c},
      .starts = p->indices.starts,
      .rows = (int32_t)p->rows,
      .terms = (int32_t)p->terms,
      .extents = {(int32_t)shape->m.extent, (int32_t)shape->n.extent},
      .k = (int32_t)shape->k.extent,
      .c_size = (int32_t)dtype_size(recipe.c),
      .is_aligned =
          is_aligned(at.a, recipe.a) && is_aligned(at.b, recipe.b) && is_aligned(at.c, recipe.c),
      .conjugate_a = shape->conjugate_a,
      .conjugate_b = shape->conjugate_b,
      .conjugate_scalars = shape->conjugate_scalars,
      .recipe = recipe,
      .model = weft_tensor_model_of(recipe.unit, recipe.format),
      .alpha = weft_cuda_scalar_of(p->alpha),
      .beta = weft_cuda_scalar_of(p->beta)};
}

static void deal_workers(const weft_cuda_sparse_kernel *kernel, weft_cuda_sparse_job *job) {
  for (int loop = WEFT_LOOP_M; loop <= WEFT_LOOP_N; loop++)
    job->workers[loop] = (int32_t)divide_up(job->extents[loop], kernel->sides[loop]);
  const int64_t in_row = (int64_t)job->workers[WEFT_LOOP_M] * job->workers[WEFT_LOOP_N];
  const int64_t in_block = WEFT_SPARSE_THREADS / kernel->threads;
  job->rows_in_block = (int32_t)max_i64(in_block / in_row, 1);
  job->blocks_in_row = divide_up(in_row, in_block);
  job->blocks = divide_up(job->rows, job->rows_in_block) * job->blocks_in_row;
}

static weft_status multiply(const char *operation, weft_space *space,
                            const weft_sparse_product *p) {
  const weft_cuda_queue *queue = space->state;
  weft_cuda_sparse_job job = job_of(p, recipe_of(space, p));
  const weft_cuda_sparse_kernel kernel =
      weft_cuda_sparse_kernel_for(job.recipe, p->shape.n.extent == 1);
  deal_workers(&kernel, &job);
  weft_cuda_context callers = weft_cuda_enter(queue->context);
  const weft_status status = weft_cuda_status(
      operation, "the launch",
      weft_cuda_launch_sparse(&kernel, &job, weft_cuda_grid_of(queue, job.blocks), queue->stream));
  weft_cuda_leave(callers);
  return status;
}

static void describe(const weft_space *space, const weft_sparse_product *p, weft_gemm_info *info) {
  const weft_gemm_recipe recipe = recipe_of(space, p);
  weft_gemm_describe_recipe(&recipe, weft_longest_depth(p), info);
  info->isa = "cuda";
  info->threads = WEFT_SPARSE_THREADS;
  info->workspace_bytes = WEFT_SPARSE_SHARED_BYTES;
}

WEFT_DECLARE_DEVICE_ENTRY(weft_take_diagonal)

static weft_status diagonal(const char *operation, weft_space *space, weft_diagonal_job *job) {
  job->shares = min_i64(job->m * job->k, WEFT_SPARSE_THREADS);
  return weft_cuda_run_own_loop(operation, space, WEFT_DEVICE_ENTRY(weft_take_diagonal), job,
                                sizeof *job, 2,
                                (weft_range[]){weft_upto(job->rows), weft_upto(job->shares)});
}

WEFT_DECLARE_DEVICE_ENTRY(weft_gather_items)
WEFT_DECLARE_DEVICE_ENTRY(weft_scatter_items)

static weft_status exchange(const char *operation, weft_space *space, weft_exchange_job *job) {
  job->shares = min_i64(job->width, WEFT_SPARSE_THREADS);
  return weft_cuda_run_own_loop(
      operation, space,
      job->gathers ? WEFT_DEVICE_ENTRY(weft_gather_items) : WEFT_DEVICE_ENTRY(weft_scatter_items),
      job, sizeof *job, 1,
      (weft_range[]){weft_upto((job->gathers ? job->terms : job->rows) * job->shares)});
}

const weft_sparse_backend weft_cuda_sparse = {multiply, describe, diagonal, exchange};
