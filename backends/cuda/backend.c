/* The CUDA space's table. It has no GEMM, and says so. */
#include "backends/cuda/queue.h"
#include "blas/gemm_backend.h"

static weft_status lack_gemm(const char *operation) {
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                   "the cuda space has no GEMM; use space \"host\", with host or pinned views");
}

static weft_status run(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                       const weft_gemm_batch *batch, const weft_gemm_operands *operands) {
  (void)space, (void)shape, (void)batch, (void)operands;
  return lack_gemm(operation);
}

static weft_status plan(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                        const weft_gemm_batch *batch, void **state, weft_gemm_shortcut *shortcut) {
  (void)space, (void)shape, (void)batch, (void)state, (void)shortcut;
  return lack_gemm(operation);
}

static weft_status plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                const weft_gemm_member *members, void **state) {
  (void)space, (void)member_count, (void)members, (void)state;
  return lack_gemm(operation);
}

/* No plan is ever made, so the calls that take one are not needed. */
static const weft_gemm_backend gemm = {.run = run, .plan = plan, .plan_grouped = plan_grouped};

enum { REACHABLE = 1 << WEFT_DEVICE | 1 << WEFT_PINNED | 1 << WEFT_MANAGED };

const weft_backend weft_cuda_backend = {.kind = WEFT_SPACE_CUDA,
                                        .memory = WEFT_DEVICE,
                                        .computable = REACHABLE,
                                        .copyable = REACHABLE | 1 << WEFT_HOST,
                                        .open = weft_cuda_open,
                                        .close = weft_cuda_close,
                                        .fence = weft_cuda_fence,
                                        .stream = weft_cuda_stream,
                                        .allocate = weft_cuda_allocate,
                                        .release = weft_cuda_release,
                                        .check_address = weft_cuda_check_address,
                                        .borrow = weft_cuda_borrow,
                                        .give_back = weft_cuda_give_back,
                                        .copy = weft_cuda_copy,
                                        .run_pass = weft_cuda_run_pass,
                                        .gemm = &gemm};
