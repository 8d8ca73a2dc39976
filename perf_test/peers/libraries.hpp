// The BLAS libraries to race. They export the same names, so each is loaded on its own.
#ifndef WEFT_PERF_TEST_PEERS_LIBRARIES_HPP
#define WEFT_PERF_TEST_PEERS_LIBRARIES_HPP

#include <string>

// Each is nullptr if it is absent.
struct peer_libraries {
  void *openblas, *blis, *mkl;
};

// From `folder` or, if that is empty, the loader's usual places.
peer_libraries load_peer_libraries(const std::string &folder);
void *load_library(const std::string &folder, const char *file, int flags = 0);

#endif
