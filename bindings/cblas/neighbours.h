/* The other code in the process that libweft_cblas must fit in with: the program's error handlers,
   and the BLAS that a caller was built for. */
#ifndef WEFT_BINDINGS_CBLAS_NEIGHBOURS_H
#define WEFT_BINDINGS_CBLAS_NEIGHBOURS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the function exists and is the program's own. A function from another BLAS or LAPACK does
   not count: it may stop the program, or take other arguments. */
bool weft_is_programs_own(void (*function)(void));

/* Whether the code at `caller` passes a Fortran complex dot the result's address as a first
   argument, as Intel's compilers and f2c do. Otherwise it expects the value back, as gfortran does.
   `words` are the first six argument registers of a call from there. */
bool weft_passes_result_first(const void *caller, void *const words[6], size_t element_bytes);

#endif
