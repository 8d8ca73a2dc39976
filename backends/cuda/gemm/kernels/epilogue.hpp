// The update of a C that lies in a tile's room.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_EPILOGUE_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_EPILOGUE_HPP

#include "backends/cuda/gemm/kernels/tile.hpp"

namespace weft {

template <class Element>
class epilogue : public update<Element> {
 public:
  using number = typename Element::number;

  WEFT_METHOD epilogue(const tile &t, turn now)
      : update<Element>(t.factors, t.job.conjugate_a, t.job.conjugate_b, now) {}

  // Count neighbours of C. They are -0 if beta is 0, or they are not `inside` the tile.
  template <class Stored, int Count = 1>
  WEFT_METHOD vector<typename Stored::stored, Count> load(int address, bool inside) const {
    vector<typename Stored::stored, Count> c;
    UNROLLED
    for (auto &element : c.at) element = negative_zero<Stored>();
    if (this->reads_c() && inside) c = load_shared<decltype(c)>(address);
    return c;
  }

  template <class Stored>
  WEFT_METHOD number read(int address, bool inside) const {
    return widened<Stored>(load<Stored>(address, inside).at[0]);
  }

  template <class Stored>
  WEFT_FN void write(int address, bool inside, number c) {
    const auto rounded = as_stored<Stored>(c);
    if (inside) store_shared(address, rounded);
  }
};

}  // namespace weft

#endif
