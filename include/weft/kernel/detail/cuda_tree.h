/* The fixed orders of a reduction and a scan, as a warp follows them. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_CUDA_TREE_H
#define WEFT_KERNEL_DETAIL_CUDA_TREE_H

#include <weft/kernel/reducer.h>

/* This must come after the header that defines WEFT_FN. */
#include <weft/kernel/detail/cuda_ptx.h>

namespace weft {

constexpr uint32_t all_lanes = UINT32_MAX;

/* The hardware moves 32 bits at a time. */
template <weft_shuffle Kind, class T>
WEFT_FN T shuffle(uint32_t lanes, T value, uint32_t by, int width = WEFT_WARP_SIZE) {
  static_assert(sizeof(T) <= WEFT_MAX_VALUE_BYTES, "over WEFT_MAX_VALUE_BYTES");
  constexpr int count = (sizeof(T) + 3) / 4;
  uint32_t words[count] = {};
  memcpy(words, &value, sizeof value);
  WEFT_DEVICE_UNROLL(64)
  for (int w = 0; w < count; w++) {
    if (Kind == WEFT_SHUFFLE_INDEX) words[w] = __shfl_sync(lanes, words[w], (int)by, width);
    if (Kind == WEFT_SHUFFLE_UP) words[w] = __shfl_up_sync(lanes, words[w], by, width);
    if (Kind == WEFT_SHUFFLE_DOWN) words[w] = __shfl_down_sync(lanes, words[w], by, width);
    if (Kind == WEFT_SHUFFLE_XOR) words[w] = __shfl_xor_sync(lanes, words[w], (int)by, width);
  }
  memcpy(&value, words, sizeof value);
  return value;
}

/* Leaves in lane 0 the join of the first `count` lanes' values. */
template <class R>
WEFT_FN typename R::value fold_lanes(typename R::value value, int lane, int count = WEFT_WARP_SIZE,
                                     uint32_t lanes = all_lanes) {
  WEFT_DEVICE_UNROLL(5)
  for (int distance = WEFT_WARP_SIZE / 2; distance > 0; distance /= 2) {
    const auto above = shuffle<WEFT_SHUFFLE_DOWN>(lanes, value, distance);
    if (lane < distance && lane + distance < count) value = R::join(value, above);
  }
  return value;
}

/* The join of the values of this lane and those below it. */
template <class R>
WEFT_FN typename R::value scan_lanes(typename R::value value, int lane,
                                     uint32_t lanes = all_lanes) {
  WEFT_DEVICE_UNROLL(5)
  for (int distance = 1; distance < WEFT_WARP_SIZE; distance *= 2) {
    const int block = lane & -distance;
    const auto below =
        shuffle<WEFT_SHUFFLE_INDEX>(lanes, value, lane & distance ? block - 1 : lane);
    if (lane & distance) value = R::join(below, value);
  }
  return value;
}

/* One lane's part of the chunk at `first`. step(i, &partial) joins an element. */
template <class R, class Step>
WEFT_FN typename R::value reduce_lane(int64_t first, int64_t end, int lane, Step step) {
  auto partial = R::identity();
  const uint32_t count = (uint32_t)weft_min(end - first, (int64_t)WEFT_CHUNK);
  int64_t i = first + lane;
  /* The joins are a chain, so only unrolling keeps enough loads in flight. */
  WEFT_DEVICE_UNROLL(8)
  for (uint32_t rows = (count + WEFT_WARP_SIZE - 1 - lane) / WEFT_WARP_SIZE; rows > 0; rows--) {
    step(i, &partial);
    i += WEFT_WARP_SIZE;
  }
  return partial;
}

/* A whole warp reduces the chunk at `first` into lane 0. */
template <class R, class Step>
WEFT_FN typename R::value reduce_chunk(int64_t first, int64_t end, int lane, Step step) {
  return fold_lanes<R>(reduce_lane<R>(first, end, lane, step), lane);
}

/* A whole warp scans [first, stop), starting from `carry`. Every lane returns the last prefix. */
template <class R, bool Inclusive, class Element, class Store>
WEFT_FN typename R::value scan_rows(typename R::value carry, int64_t first, int64_t stop, int lane,
                                    Element element, Store store) {
  for (int64_t row = first; row < stop; row += WEFT_WARP_SIZE) {
    const int count = (int)weft_min(stop - row, (int64_t)WEFT_WARP_SIZE);
    auto value = R::identity();
    if (lane < count) value = element(row + lane);
    const auto through = R::join(carry, scan_lanes<R>(value, lane));
    auto prefix = through;
    if (!Inclusive) {
      prefix = shuffle<WEFT_SHUFFLE_UP>(all_lanes, through, 1);
      if (lane == 0) prefix = carry;
    }
    if (lane < count) store(row + lane, prefix);
    carry = shuffle<WEFT_SHUFFLE_INDEX>(all_lanes, through, WEFT_WARP_SIZE - 1);
  }
  return carry;
}

}  // namespace weft

#endif
