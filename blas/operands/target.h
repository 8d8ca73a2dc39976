/* What the portable kernels need from the back end that compiles them. That back end names its own
   header in WEFT_TARGET_HEADER, and the header defines:

     WEFT_OWN_TEAM                the members in a team of these kernels
     WEFT_PLAIN_STEP(step, size)  a team's step from one element to the next, in bytes. It is `size`
                                  if the back end gives teams only dense operands
     WEFT_RAISES_EXCEPTIONS       1 if arithmetic sets floating-point flags that a program can read
     WEFT_STRIP_HEADER            the header that blas/elementwise/kernels/strip.h describes
     WEFT_FOLD_HEADER             the header that blas/vector/kernels/fold.h describes */
#ifndef WEFT_BLAS_OPERANDS_TARGET_H
#define WEFT_BLAS_OPERANDS_TARGET_H

#include WEFT_TARGET_HEADER

#endif
