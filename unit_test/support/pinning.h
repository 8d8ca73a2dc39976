/* The GEMM suites keep their operands in host memory, against pages that fault. To run on CUDA they
   pin that. cuda/pinning.c defines these for a program that has CUDA. */
#ifndef WEFT_UNIT_TEST_SUPPORT_PINNING_H
#define WEFT_UNIT_TEST_SUPPORT_PINNING_H

#include <stddef.h>

/* Whole pages. They do nothing unless CUDA is being tested. */
void pin(void *data, size_t bytes);
void unpin(void *data);

#endif
