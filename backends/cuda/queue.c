#include "backends/cuda/queue.h"

#include "core/launch/launch.h"

weft_status weft_cuda_wait(const char *operation, weft_cuda_queue *queue) {
  WEFT_TRY(weft_cuda_status(operation, "work queued on the device",
                            cudaStreamSynchronize(queue->stream)));
  if (__atomic_load_n(queue->fault, __ATOMIC_RELAXED) == 0) return WEFT_OK;
  const uint64_t report = __atomic_exchange_n(queue->fault, 0, __ATOMIC_RELAXED);
  if (report == 0) return WEFT_OK; /* another thread's wait has reported it */
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): it went to the device and back in one word */
  return weft_report_team_fault((const char *)(report >> 8), (weft_team_fault)(report & 0xFF), 0);
}
