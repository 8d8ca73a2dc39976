#ifndef WEFT_PERF_TEST_SUITES_REQUIRE_HPP
#define WEFT_PERF_TEST_SUITES_REQUIRE_HPP

#include <weft/weft.h>

#include <cstdio>
#include <stdexcept>

// Throws Weft's message.
inline void require(weft_status status) {
  if (status != WEFT_OK) throw std::runtime_error(weft_last_error());
}

constexpr int no_gpu = 77;  // the exit status, which CTest shows as skipped

// If so, it says why.
inline bool lacks_gpu() {
  weft_space *space = nullptr;
  const bool lacks = weft_space_create("cuda", &space) == WEFT_ERROR_UNSUPPORTED;
  if (lacks) std::printf("skipped: %s\n", weft_last_error());
  weft_space_destroy(space);
  return lacks;
}

#endif
