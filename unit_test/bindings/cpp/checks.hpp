// What the C++ programs check with.
#ifndef WEFT_UNIT_TEST_BINDINGS_CPP_CHECKS_HPP
#define WEFT_UNIT_TEST_BINDINGS_CPP_CHECKS_HPP

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>
#include <weft/weft.hpp>

#define EXPECT(...) \
  if (!(__VA_ARGS__)) throw std::logic_error("line " + std::to_string(__LINE__) + ": " #__VA_ARGS__)

#define EXPECT_REFUSED(words, ...) EXPECT(is_refused(words, [&] { __VA_ARGS__; }))

template <class Call>
bool is_refused(const char *words, Call call) {
  try {
    call();
  } catch (const weft::error &error) {
    if (std::strstr(error.what(), words)) return error.status != WEFT_OK;
    throw;
  }
  return false;
}

inline bool has_layout(const weft_view &v, weft_dtype dtype, const std::vector<int64_t> &extents,
                       const std::vector<int64_t> &strides) {
  return !v.invalid && v.dtype == dtype &&
         std::equal(extents.begin(), extents.end(), v.extents, v.extents + v.rank) &&
         std::equal(strides.begin(), strides.end(), v.strides, v.strides + v.rank);
}

inline int run(std::initializer_list<void (*)()> tests) try {
  for (const auto test : tests) test();
  return 0;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

#endif
