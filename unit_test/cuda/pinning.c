#include "support/pinning.h"

#include <cuda_runtime_api.h>

#include "support/spaces.h"

void pin(void *data, size_t bytes) {
  if (!testing_cuda()) return;
  assert_int_equal(cudaHostRegister(data, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped),
                   cudaSuccess);
}

void unpin(void *data) {
  if (testing_cuda()) assert_int_equal(cudaHostUnregister(data), cudaSuccess);
}
