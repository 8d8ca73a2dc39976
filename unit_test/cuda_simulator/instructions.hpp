// The instructions that the back end's own kernels use, for the stand-in of their header of PTX.
#ifndef WEFT_SIMULATOR_INSTRUCTIONS_HPP
#define WEFT_SIMULATOR_INSTRUCTIONS_HPP

#include <cuda_runtime.h>

#include "cuda_simulator/tensor_cores.h"

namespace simulator {

constexpr int shared_origin = static_shared_bytes;

// Each of these four faults unless its bytes are aligned and in bounds, and is counted as part of
// the instruction at its caller's address.
char *shared_at(int address, size_t bytes);
const char *global_to_read(const char *global, size_t bytes);
void copy_in(char *to, const char *global, size_t bytes);
void copy_out(const char *from, char *global, size_t bytes);

extern bool counting;  // accesses and sums, which is slow
void count_sum();

void end_group_of_copies();
void wait_for_copies();

void load_blocks(uint32_t (&x)[4], const char *row, bool transposed);

// `c` is four numbers, and is not taken from `own`.
void mma(mma_kind kind, void *c, mma_registers own);

}  // namespace simulator

#endif
