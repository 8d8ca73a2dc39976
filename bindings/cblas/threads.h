/* The threads that the program has allowed its BLAS. Programs, and threadpoolctl, tell that to
   OpenBLAS or MKL, and do not know that this library has taken some of their calls. */
#ifndef WEFT_BINDINGS_CBLAS_THREADS_H
#define WEFT_BINDINGS_CBLAS_THREADS_H

/* The least of OpenBLAS's and MKL's counts at this moment. A library that is not loaded has the
   count in its environment variable, if any. `cycles` is the work of the call that asks. */
int weft_cblas_most_threads(double cycles);

#endif
