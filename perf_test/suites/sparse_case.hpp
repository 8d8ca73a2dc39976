// One case of the block-sparse benchmark, y += A x, with its operands and contestants.
#ifndef WEFT_PERF_TEST_SUITES_SPARSE_CASE_HPP
#define WEFT_PERF_TEST_SUITES_SPARSE_CASE_HPP

#include <weft/weft.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "perf_test/suites/require.hpp"

struct sparse_case {
  enum class pattern { stencil, stencil27, irregular };
  enum class place { cache, streamed, gpu };

  // From text such as "f64:5:stencil:n=8:streamed". It throws if the text is not a case.
  explicit sparse_case(const std::string &text);

  std::string name, settings;
  weft_dtype dtype = WEFT_F64;
  int side = 0, columns = 1;
  pattern kind = pattern::stencil;
  place where = place::cache;
  int64_t bytes = 0;  // of all the operands, roughly
};

// The same buffers serve both layouts, as different matrices. In WEFT_COLUMN_MAJOR, the blocks, x
// and y are all column-major.
class sparse_operands {
 public:
  explicit sparse_operands(const sparse_case &of);
  sparse_operands(const sparse_operands &) = delete;
  sparse_operands &operator=(const sparse_operands &) = delete;
  ~sparse_operands();

  weft_view blocks(weft_layout layout) const;
  weft_view vectors(const weft_view &buffer, weft_layout layout) const;  // of x or y

  // Clears y, multiplies once, and compares some rows with the definition.
  bool is_right(const std::function<void()> &multiply, weft_layout layout) const;

  double flops() const;

  const sparse_case shape;
  weft_space *space = nullptr;
  int threads = 1, rows = 0;
  std::vector<int32_t> starts, indices;
  weft_view values{}, x{}, y{};  // vectors, in the space's memory
};

// Each is empty if it cannot take the case in that layout. The first two are absent without MKL and
// LIBXSMM. The ceilings only move as many bytes as a product must.
using sparse_contestant = std::function<void()>(const sparse_operands &, weft_layout);
sparse_contestant sparse_by_mkl, sparse_by_libxsmm, sparse_by_hand, sparse_by_cusparse,
    sparse_memory_ceiling;

void time_sparsities();  // and print a table

extern void *sparse_mkl;  // the library, or nullptr

#endif
