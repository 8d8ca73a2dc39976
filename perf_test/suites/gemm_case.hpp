// One benchmark case: a shape and a regime, and the random operands that go with it.
#ifndef WEFT_PERF_TEST_SUITES_GEMM_CASE_HPP
#define WEFT_PERF_TEST_SUITES_GEMM_CASE_HPP

#include <weft/weft.h>

#include <complex>
#include <memory>
#include <string>
#include <vector>
#include "perf_test/suites/dtypes.hpp"
#include "perf_test/suites/require.hpp"

// Column-major, as the peers have it.
struct stored_matrix {
  int rows, columns, leading;
  int64_t stride() const { return int64_t{leading} * columns; }
};

struct gemm_case {
  std::string name;
  weft_dtype dtype = WEFT_F64, b_dtype = WEFT_F64, c_dtype = WEFT_F64;  // the first is A's
  std::string settings;
  int m = 0, n = 0, k = 0;
  char transa = 'N', transb = 'N';
  int pad = 0;
  double beta = 1;
  int64_t count = 0;
  int threads = 1;
  bool interleaved = false, shared_a = false, shared_b = false, pointers = false, on_gpu = false;
  bool scattered = false, planned = false, host_arrays = false;

  stored_matrix a() const;
  stored_matrix b() const;
  stored_matrix c() const { return {m, n, m + pad}; }
  bool is_narrow() const { return dtype_is_half(dtype) || dtype == WEFT_I8; }
  bool is_complex() const { return dtype == WEFT_CF32 || dtype == WEFT_CF64; }
  double flops() const;
  int64_t bytes_moved()
      const;  // if each operand crosses memory once, and C both ways unless beta is 0
};

inline int64_t size_of(weft_dtype dtype) { return static_cast<int64_t>(weft_dtype_size(dtype)); }

extern const char *const case_syntax;

// A suite's cases, or the one that `word` spells. Throws std::invalid_argument.
std::vector<gemm_case> parse_cases(const std::string &word, int all_threads);

// The word for a case on the GPU, whose `type` may also be tf32. A 16-bit type has a result of its
// own type. `rest` is the size and any options.
std::string gpu_case(const std::string &type, const std::string &rest);

// Throws std::invalid_argument.
int whole_number(const std::string &text, int least);

class gemm_operands {
 public:
  gemm_operands(weft_space *space, const gemm_case &shape);
  ~gemm_operands();
  gemm_operands(const gemm_operands &) = delete;
  gemm_operands &operator=(const gemm_operands &) = delete;

  // count x m x k, and so on: transposed and broadcast already.
  weft_view a{}, b{}, c{};

  weft_space *space() const { return space_; }
  std::shared_ptr<void> scratch(int64_t bytes) const;  // beside the operands

  // The array of pointers to a batch's matrices, in the GPU's memory.
  std::shared_ptr<void> pointers_on_device(const weft_view &batch) const;

  // Notes what the next product should leave in a sample of C, to within four times the bound of
  // Weft's plan, and then whether it did.
  void predict(const weft_gemm_info &bound);
  bool as_predicted() const;

 private:
  struct sample {
    int64_t matrix, row, column;
    long double re, im, tolerance;
  };
  weft_space *space_;
  gemm_case shape_;
  std::vector<weft_view> allocations_;
  std::vector<sample> samples_;

  weft_view make(weft_dtype dtype, stored_matrix stored, char trans, bool shared);
  std::vector<std::complex<double>> values_of(weft_view v) const;
  std::complex<long double> c_at(int64_t matrix, int64_t row, int64_t column) const;
};

// The address of each matrix of a batch. Batches of one length are scattered in the same order.
std::vector<void *> pointers_to(const weft_view &batch, bool scattered = false);

#endif
