/* Self-tuning. A plan's first runs take turns among a few tilings that have the same bits, each run
   between two events. Later runs read the events without waiting, and keep the quickest tiling. So
   no work is done twice, and nothing is written but each run's own result. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_RACE_H
#define WEFT_BACKENDS_CUDA_GEMM_RACE_H

#include "backends/cuda/gemm/method.h"

typedef struct weft_cuda_race weft_cuda_race;

/* `usual` is the prepared method for the request, which is repeated `outer_count` times in a
 *launch. race is NULL if there is nothing worth timing. It must be closed even if opening fails. */
weft_status weft_cuda_race_open(const char *operation, const weft_space *space,
                                const weft_gemm_shape *shape, const weft_cuda_request *request,
                                const weft_cuda_method *usual, int64_t outer_count,
                                weft_cuda_race **race);
void weft_cuda_race_close(weft_cuda_race *race);

/* As weft_cuda_launch_job() and weft_cuda_describe(), which they are if `race` is NULL. */
weft_status weft_cuda_race_launch(const char *operation, const weft_cuda_queue *queue,
                                  weft_cuda_race *race, const weft_cuda_method *usual,
                                  weft_cuda_work *work);
void weft_cuda_race_describe(const weft_cuda_race *race, const weft_cuda_method *usual,
                             bool by_cublas, weft_gemm_info *info);

#endif
