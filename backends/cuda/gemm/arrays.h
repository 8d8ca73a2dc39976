/* The contract of the kernels that check arrays of pointers on the device. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_ARRAYS_H
#define WEFT_BACKENDS_CUDA_GEMM_ARRAYS_H

#include "backends/cuda/gemm/job.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WEFT_ARRAY_THREADS = 256 };

/* A report is 4 (entry + 1), plus the operand whose pointer is NULL or else this. */
enum { WEFT_POINTER_IS_SHARED = WEFT_OPERANDS };

typedef struct {
  const uint64_t *arrays[WEFT_OPERANDS];
  int64_t first, end; /* the entries to check */
  bool reads_inputs;
  uint64_t input_mask, output_mask; /* the bits that make a pointer misaligned */
  /* A hash table of entries plus 1, by their C, or NULL. A C first tries the slot of its address
     shifted by `shift`, so that neighbouring matrices take neighbouring slots. */
  uint32_t *slots;
  uint64_t slot_mask;
  int shift;
  int *verdict;
  uint64_t *report;
} weft_cuda_array_check;

typedef struct {
  const uint64_t *from[WEFT_OPERANDS];
  uint64_t *to; /* three arrays in a row */
  int64_t count;
  const int *verdict;
  uint64_t decoy;
} weft_cuda_array_guard;

cudaError_t weft_cuda_load_array_kernels(void);
cudaError_t weft_cuda_launch_check(const weft_cuda_array_check *check, unsigned blocks,
                                   cudaStream_t stream);
cudaError_t weft_cuda_launch_guard(const weft_cuda_array_guard *guard, unsigned blocks,
                                   cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
