/* Keeps the library's own kernels small on x86-64. A CPU without FMA spends its time in fma(), so
   its loops are compiled for size. Only a file that defines WEFT_WANTS_AVX512 gets loops for that:
   the others wait for memory. */
#ifndef WEFT_BLAS_KERNELS_FEWER_ENTRIES_H
#define WEFT_BLAS_KERNELS_FEWER_ENTRIES_H

#include <weft/kernel.h>

#if defined(__x86_64__) && !defined(WEFT_DEVICE_PASS)
#undef WEFT_HOST_BASELINE_ENTRY
#define WEFT_HOST_BASELINE_ENTRY(name) __attribute__((cold)) WEFT_HOST_VARIANT(name, baseline)
#ifndef WEFT_WANTS_AVX512
#undef WEFT_HOST_ENTRY_LIST
#define WEFT_HOST_ENTRY_LIST(name) \
  { name##_weft_baseline, name##_weft_avx2, name##_weft_avx2 }
#endif
#endif

#endif
