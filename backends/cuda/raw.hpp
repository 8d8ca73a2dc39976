#ifndef WEFT_BACKENDS_CUDA_RAW_HPP
#define WEFT_BACKENDS_CUDA_RAW_HPP

#include <cstdint>
#include <type_traits>

namespace weft {

// Bytes that a thread moves with one access.
template <int Bytes>
struct alignas(Bytes) raw {
  std::conditional_t<Bytes >= 4, uint32_t, std::conditional_t<Bytes == 2, uint16_t, uint8_t>>
      words[(Bytes + 3) / 4];
};

}  // namespace weft

#endif
