#ifndef WEFT_PERF_TEST_SUITES_REQUIRE_HPP
#define WEFT_PERF_TEST_SUITES_REQUIRE_HPP

#include <weft/status.h>

#include <stdexcept>

// Throws Weft's message.
inline void require(weft_status status) {
  if (status != WEFT_OK) throw std::runtime_error(weft_last_error());
}

#endif
