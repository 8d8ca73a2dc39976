#include "backends/cuda/gemm/cublas.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/capture.h"
#include "backends/cuda/gemm/cublas_api.h"
#include "backends/cuda/memory.h"
#include "core/heap.h"

enum { WORKSPACE_BYTES = 32 << 20 /* what cuBLAS's manual asks for on Hopper */ };

struct weft_cublas {
  weft_cublas_api api;
  struct cublasContext *handle; /* NULL if the library is absent */
  void *workspace, *workspace_in_use;
  void *graphs_workspace; /* of the last capture, whose id is `capture_id` */
  unsigned long long capture_id;
  bool may_emulate_f64;
};

/* cuBLAS tears itself down in exit handlers, after which a call to it may crash. Exit handlers run
   in reverse order, so note_exit() is registered after cuBLAS's handlers and runs before them. */
static atomic_bool is_exiting;
static void note_exit(void) { is_exiting = true; }
static void watch_for_exit(void) { atexit(note_exit); }
static pthread_once_t first_start = PTHREAD_ONCE_INIT, first_product = PTHREAD_ONCE_INIT;

/* Returns false if cuBLAS or one of its functions is missing. The library is never unloaded, as it
   has threads and exit handlers of its own. */
static bool load(weft_cublas_api *api) {
  static const char *const names[] = {WEFT_CUBLAS_SYMBOLS};
  void *functions[WEFT_COUNT_OF(names)];
  _Static_assert(sizeof functions == sizeof *api, "a name for each function");
  char file[32];
  snprintf(file, sizeof file, "libcublas.so.%d", CUDART_VERSION / 1000);
  void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  for (int f = 0; f < WEFT_COUNT_OF(names); f++) {
    functions[f] = library ? dlsym(library, names[f]) : NULL;
    if (!functions[f]) return false;
  }
  memcpy(api, functions, sizeof *api);
  return true;
}

static weft_status status_of(const char *operation, const char *doing, const weft_cublas *cublas,
                             int status) {
  if (status == WEFT_CUBLAS_SUCCESS) return WEFT_OK;
  return WEFT_FAIL(status == WEFT_CUBLAS_ALLOC_FAILED ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE,
                   operation, "%s cuBLAS failed: %s; gemm_cublas=off does without it", doing,
                   cublas->api.status_string(status));
}

static weft_status start(const char *operation, const weft_cuda_queue *queue, weft_cublas *cublas) {
  const weft_cublas_api *api = &cublas->api;
  const char *emulation = getenv("CUBLAS_EMULATE_DOUBLE_PRECISION");
  cublas->may_emulate_f64 = emulation && strcmp(emulation, "0") != 0;
  WEFT_TRY(weft_cuda_status(operation, "allocating cuBLAS's workspace",
                            cudaMalloc(&cublas->workspace, WORKSPACE_BYTES)));
  struct cublasContext *handle = NULL;
  WEFT_TRY(status_of(operation, "starting", cublas, api->create(&handle)));
  cublas->handle = handle;
  pthread_once(&first_start, watch_for_exit);
  int status = api->set_stream(handle, queue->stream);
  if (!status) {
    status = api->set_math_mode(handle, WEFT_CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  }
  return status_of(operation, "setting up", cublas, status);
}

void weft_cublas_close(weft_cuda_queue *queue) {
  weft_cublas *cublas = queue->cublas;
  if (!cublas) return;
  if (cublas->handle && !is_exiting) cublas->api.destroy(cublas->handle);
  if (cublas->workspace) weft_cuda_release(WEFT_DEVICE, cublas->workspace, queue->context);
  free(cublas);
  queue->cublas = NULL;
}

/* If cuBLAS fails to start, that is an error. Falling back on Weft's kernels would make a result
   depend on how much memory was free. */
weft_status weft_cublas_open(const char *operation, weft_cuda_queue *queue, bool *present) {
  weft_status status = WEFT_OK;
  pthread_mutex_lock(&queue->cublas_lock);
  if (!queue->cublas) {
    weft_cublas *cublas = queue->cublas =
        weft_heap_allocate(operation, "cuBLAS", 1, sizeof *cublas);
    if (cublas) *cublas = (weft_cublas){.handle = NULL};
    if (!cublas) status = WEFT_ERROR_MEMORY;
    if (cublas && !is_exiting && load(&cublas->api)) status = start(operation, queue, cublas);
    if (status != WEFT_OK) weft_cublas_close(queue);
  }
  *present = queue->cublas && queue->cublas->handle;
  pthread_mutex_unlock(&queue->cublas_lock);
  return status;
}

/* The pedantic compute types shut out the emulations that cuBLAS's environment variables can switch
   on. They also shut out tensor cores, which costs f32 nothing. */
static int compute_type(const weft_cublas *cublas, weft_format format) {
  if (format == WEFT_FORMAT_F64) {
    return cublas->may_emulate_f64 ? WEFT_CUBLAS_COMPUTE_64F_PEDANTIC : WEFT_CUBLAS_COMPUTE_64F;
  }
  return format == WEFT_FORMAT_F32 ? WEFT_CUBLAS_COMPUTE_32F_PEDANTIC : WEFT_CUBLAS_COMPUTE_32F;
}

typedef union {
  float f32[2];
  double f64[2];
} factor;

static factor factor_of(const weft_cublas_call *call, const weft_scalar *scalar) {
  const double im = call->conjugate_scalars ? -scalar->im : scalar->im;
  if (call->recipe.format == WEFT_FORMAT_F64) return (factor){.f64 = {scalar->re, im}};
  return (factor){.f32 = {(float)scalar->re, (float)im}};
}

/* cuBLAS needs aligned elements, and does not promise to leave A and B unread if alpha is 0. */
static bool can_run(const weft_cublas_call *call, const weft_cuda_work *work, factor alpha) {
  for (int o = 0; o < WEFT_OPERANDS && !work->by_pointers; o++) {
    if ((uintptr_t)work->data[o] & weft_cublas_alignment_mask(call, o, false)) return false;
  }
  const bool is_zero = call->recipe.format == WEFT_FORMAT_F64
                           ? alpha.f64[0] == 0 && alpha.f64[1] == 0
                           : alpha.f32[0] == 0 && alpha.f32[1] == 0;
  return !work->job.alpha.dtype && !work->job.beta.dtype && !is_zero;
}

/* The products of one capture run in turn, so they share their graph's workspace. */
static weft_status set_workspace(const char *operation, weft_cuda_queue *queue) {
  weft_cublas *cublas = queue->cublas;
  weft_cuda_capture capture;
  WEFT_TRY(weft_cuda_find_capture(operation, queue, &capture));
  void *wanted = cublas->workspace;
  if (capture.is_under_way) {
    if (!cublas->graphs_workspace || capture.id != cublas->capture_id) {
      WEFT_TRY(weft_cuda_lend_to_graph(operation, queue, capture.graph, WORKSPACE_BYTES, &wanted));
      cublas->graphs_workspace = wanted;
      cublas->capture_id = capture.id;
    }
    wanted = cublas->graphs_workspace;
  }
  if (wanted == cublas->workspace_in_use) return WEFT_OK;
  WEFT_TRY(status_of(operation, "setting up", cublas,
                     cublas->api.set_workspace(cublas->handle, wanted, WORKSPACE_BYTES)));
  cublas->workspace_in_use = wanted;
  return WEFT_OK;
}

static int multiply(const weft_cublas *cublas, const weft_cublas_call *call,
                    const weft_cuda_work *work) {
  static const int types[] = {
      [WEFT_F16] = WEFT_CUDA_R_16F, [WEFT_BF16] = WEFT_CUDA_R_16BF, [WEFT_F32] = WEFT_CUDA_R_32F,
      [WEFT_F64] = WEFT_CUDA_R_64F, [WEFT_CF32] = WEFT_CUDA_C_32F,  [WEFT_CF64] = WEFT_CUDA_C_64F};
  const factor alpha = factor_of(call, &work->job.alpha), beta = factor_of(call, &work->job.beta);
  const int input = types[call->recipe.a], output = types[call->recipe.c];
  const int compute = compute_type(cublas, call->recipe.format), *leading = call->leading;
  void *a = work->data[0], *b = work->data[1], *c = work->data[2];
  if (work->by_pointers) {
    return cublas->api.gemm_by_pointers(
        cublas->handle, call->operations[0], call->operations[1], call->m, call->n, call->k, &alpha,
        (const void *const *)a, input, leading[0], (const void *const *)b, input, leading[1], &beta,
        (void *const *)c, output, leading[2], call->count, compute, WEFT_CUBLAS_GEMM_DEFAULT);
  }
  return cublas->api.gemm(cublas->handle, call->operations[0], call->operations[1], call->m,
                          call->n, call->k, &alpha, a, input, leading[0], call->strides[0], b,
                          input, leading[1], call->strides[1], &beta, c, output, leading[2],
                          call->strides[2], call->count, compute, WEFT_CUBLAS_GEMM_DEFAULT);
}

weft_status weft_cublas_try(const char *operation, weft_cuda_queue *queue,
                            const weft_cublas_call *call, const weft_cuda_work *work, bool *ran) {
  *ran = false;
  if (call->count == 0 || is_exiting || !can_run(call, work, factor_of(call, &work->job.alpha)))
    return WEFT_OK;
  /* One call may be several launches, which pass partial sums through the workspace. */
  pthread_mutex_lock(&queue->cublas_lock);
  const weft_status ready = set_workspace(operation, queue);
  const int status = ready == WEFT_OK ? multiply(queue->cublas, call, work) : 0;
  pthread_mutex_unlock(&queue->cublas_lock);
  pthread_once(&first_product, watch_for_exit); /* cuBLAS starts more at its first product */
  WEFT_TRY(ready);
  *ran = status != WEFT_CUBLAS_NOT_SUPPORTED;
  return *ran ? status_of(operation, "the product by", queue->cublas, status) : WEFT_OK;
}
