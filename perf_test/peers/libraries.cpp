#include "perf_test/peers/libraries.hpp"

#include <dlfcn.h>

#include <cstdlib>

// MKL up to 2024 takes its fast paths only where this says that the CPU is Intel's.
extern "C" __attribute__((visibility("default"))) int mkl_serv_intel_cpu_true() { return 1; }

void *load_library(const std::string &folder, const char *file, int flags) {
  return dlopen((folder.empty() ? file : folder + "/" + file).c_str(),
                RTLD_NOW | RTLD_LOCAL | flags);
}

peer_libraries load_peer_libraries(const std::string &folder) {
  setenv("MKL_THREADING_LAYER", "GNU", 0);
  unsetenv("OPENBLAS_CORETYPE");  // some machines pin an old kernel for other programs' sake
  unsetenv("OPENBLAS_L2_SIZE");
  // Its idle threads would otherwise spin through the next contestant's turn. This is 2^22 cycles.
  setenv("OPENBLAS_THREAD_TIMEOUT", "22", 0);
  // RTLD_DEEPBIND keeps a library's calls to its own Fortran names from reaching MKL's.
  return {load_library(folder, "libopenblas.so.0", RTLD_DEEPBIND),
          load_library(folder, "libblis.so.4", RTLD_DEEPBIND),
          load_library(folder, "libmkl_rt.so.2")};
}
