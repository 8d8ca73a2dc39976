// Running a case with Weft, for the race and the sweep alike.
#ifndef WEFT_PERF_TEST_SUITES_GEMM_BY_WEFT_HPP
#define WEFT_PERF_TEST_SUITES_GEMM_BY_WEFT_HPP

#include "perf_test/peers/contestant.hpp"

using space_handle = std::unique_ptr<weft_space, decltype(&weft_space_destroy)>;
space_handle open_space(const std::string &settings);

// The space must be on the operands' queue.
product product_by_weft(weft_space *space, const gemm_case &shape, const gemm_operands &data);

// How that product runs. Returns the status of making its plan.
weft_status describe_product(weft_space *space, const gemm_case &shape, const gemm_operands &data,
                             weft_gemm_info *info);

// A copy on the device that reads and writes as many bytes as the product must.
product copy_of_as_many_bytes(const gemm_case &shape, const gemm_operands &data);

// The same batch in f32, on operands of its own. Empty unless the case has a 16-bit type.
product product_in_f32(const gemm_case &shape, const gemm_operands &data);

#endif
