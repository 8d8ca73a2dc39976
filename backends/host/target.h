/* What the portable kernels are compiled with for a CPU: see blas/operands/target.h. */
#ifndef WEFT_BACKENDS_HOST_TARGET_H
#define WEFT_BACKENDS_HOST_TARGET_H

#include <weft/kernel.h>

/* A team is one member, and is given only dense operands, so that its loops can be vectorised. */
#define WEFT_OWN_TEAM 1
#define WEFT_PLAIN_STEP(step, size) ((int64_t)(size))
#define WEFT_RAISES_EXCEPTIONS 1
#define WEFT_STRIP_HEADER "backends/host/elementwise/strip.h"
#define WEFT_FOLD_HEADER "backends/host/vector/fold_alone.h"

/* This keeps the library small on x86-64. A CPU without FMA spends its time in fma(), so its loops
   are compiled for size. Only a file that defines WEFT_WANTS_AVX512 gets loops for AVX-512, because
   the other kernels wait for memory. */
#ifdef __x86_64__
#undef WEFT_HOST_BASELINE_ENTRY
#define WEFT_HOST_BASELINE_ENTRY(name) __attribute__((cold)) WEFT_HOST_VARIANT(name, baseline)
#ifndef WEFT_WANTS_AVX512
#undef WEFT_HOST_ENTRY_LIST
#define WEFT_HOST_ENTRY_LIST(name) \
  { name##_weft_baseline, name##_weft_avx2, name##_weft_avx2 }
#endif
#endif

#endif
