#include "backends/cuda/queue.h"

#include "backends/cuda/gemm/arrays.h"
#include "blas/solve/backend.h"
#include "core/launch/launch.h"

/* From the top, a mark has the calls that may still follow it, the solver, and all ones. */
enum { INDEX_BITS = 44, SOLVER_BITS = 4, MOST_MARKS = (1 << (64 - INDEX_BITS - SOLVER_BITS)) - 1 };
static const uint64_t index_mask = (UINT64_C(1) << INDEX_BITS) - 1;
_Static_assert(WEFT_SOLVERS <= 1 << SOLVER_BITS, "a mark has room for the solver");

uint64_t weft_cuda_take_mark(weft_cuda_queue *queue, int solver) {
  const uint64_t left = MOST_MARKS - (uint64_t)min_i64(queue->marks++, MOST_MARKS);
  return (left << SOLVER_BITS | (uint64_t)solver) << INDEX_BITS | index_mask;
}

/* Another thread's wait may take a report first. */
static uint64_t take_report(uint64_t *report) { /* NOLINT(*non-const-parameter) */
  return __atomic_load_n(report, __ATOMIC_RELAXED)
             ? __atomic_exchange_n(report, 0, __ATOMIC_RELAXED)
             : 0;
}

static weft_status refuse_pointer(const char *operation, uint64_t report) {
  const int fault = (int)(report % 4);
  const bool is_shared = fault == WEFT_POINTER_IS_SHARED;
  return WEFT_REFUSE(
      operation,
      "an earlier GEMM on arrays in device memory wrote nothing, because %c[%" PRIu64 "] is %s",
      is_shared ? 'c' : 'a' + fault, report / 4 - 1,
      is_shared ? "also that entry's a or b, or another entry's c; entries may share a "
                  "C only if the arrays are in host memory"
                : "NULL");
}

weft_status weft_cuda_wait(const char *operation, weft_cuda_queue *queue) {
  WEFT_TRY(weft_cuda_status(operation, "work queued on the device",
                            cudaStreamSynchronize(queue->stream)));
  const uint64_t fault = take_report(&queue->reports->fault);
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): it went to the device and back in one word */
  const char *const kernel = (const char *)(fault >> 8);
  if (fault) return weft_report_team_fault(kernel, (weft_team_fault)(fault & 0xFF), 0);
  const uint64_t pointer = take_report(&queue->reports->bad_pointer);
  if (pointer) return refuse_pointer(operation, pointer);
  const uint64_t bad = take_report(&queue->reports->bad_matrix);
  queue->marks = 0;
  if (!bad) return WEFT_OK;
  return weft_report_bad_matrix((weft_solver)(bad >> INDEX_BITS & ((1 << SOLVER_BITS) - 1)),
                                (int64_t)(~bad & index_mask));
}
