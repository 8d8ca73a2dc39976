// The fragments of mma.hpp, from a tile's rooms. A line past the tile's edge holds anything, and
// only spoils sums that are dropped.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_FRAGMENTS_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_FRAGMENTS_HPP

#include "backends/cuda/gemm/kernels/mma.hpp"
#include "backends/cuda/gemm/kernels/tile.hpp"

namespace weft {

// Words of 32 bits, by ldmatrix.
template <class Element, weft_format Format>
class fragments {
  static constexpr int per_word = mma<Format>::per_word;

 public:
  using word = uint32_t;
  static constexpr int step = mma<Format>::step;

  WEFT_FN bool prepare(const tile &t, int room, int depth) {
    ROLLED
    for (int operand = A; operand <= B; operand++) {
      if (t.job.fragments[operand].packs) pack(t, operand, room, depth);
    }
    return t.job.fragments[A].packs || t.job.fragments[B].packs;
  }

  WEFT_METHOD fragments(const tile &t, const item &own, int operand, int first) {
    const weft_cuda_fragments &f = t.job.fragments[operand];
    const int block = lane() / 8, r = lane() % 8, last = t.extents[operand] - 1;
    const int line = first + 8 * line_half(operand, block),
              k = step / 2 * step_half(operand, block);
    is_across_lines_ = Element::is_half && f.is_across_lines;
    at_ = shared_origin() + f.offset + own.room * f.room_bytes + own.matrix * f.matrix_step;
    if (is_across_lines_) {
      at_ += lesser(line, last & ~7) * Element::size + (k + r) * f.k_step;
    } else {
      at_ += lesser(line + r, last) * f.line_step + k * 4 / per_word;
    }
    advance_ = is_across_lines_ ? step * f.k_step : 2 * WEFT_PIECE;
    part_step_ = f.part_step;
  }

  WEFT_METHOD void next(int /*left*/, word (&words)[Element::parts][4]) {
    UNROLLED
    for (int p = 0; p < Element::parts; p++) {
      if (is_across_lines_) {
        load_blocks<true>(words[p], at_);
      } else {
        load_blocks<false>(words[p], at_ + p * part_step_);
      }
    }
    at_ += advance_;
  }

 private:
  // A thread makes a piece of a line, and its neighbours that of the next lines.
  WEFT_FN void pack(const tile &t, int operand, int room, int depth) {
    const weft_cuda_fragments f = t.job.fragments[operand];
    const weft_cuda_operand &x = t.job.operands[operand];
    const int start = t.shared[operand] + room * x.bytes, k_step = x.shared[K];
    const int line_step = x.shared[operand], matrix_step = x.shared[BATCH];
    const uint32_t count = f.lines.value * f.pieces.value * (f.matrix_step ? t.extents[BATCH] : 1);
    ROLLED
    for (uint32_t number = threadIdx.x; number < count; number += blockDim.x) {
      uint32_t rest = number;
      const int line = take(rest, f.lines), piece = take(rest, f.pieces);
      const int matrix = static_cast<int>(rest), first = piece * 4 * per_word;
      const int from = start + matrix * matrix_step + line * line_step + first * k_step;
      vector<word, 4> words[Element::parts] = {};
      UNROLLED
      for (int i = 0; i < 4 * per_word; i++) {
        typename Element::stored e = {};
        if (i < depth - first) e = load_shared<decltype(e)>(from + i * k_step);
        UNROLLED
        for (int p = 0; p < Element::parts; p++) {
          words[p].at[i / per_word] |= mma<Format>::word_of(e.at[p])
                                       << 32 / per_word * (i % per_word);
        }
      }
      const int to = shared_origin() + f.offset + matrix * f.matrix_step + line * f.line_step;
      UNROLLED
      for (int p = 0; p < Element::parts; p++) {
        store_shared(to + p * f.part_step + piece * WEFT_PIECE, words[p]);
      }
    }
  }

  int at_, advance_, part_step_;
  bool is_across_lines_;
};

// Doubles, straight from the room.
template <class Element>
class fragments<Element, WEFT_FORMAT_F64> {
 public:
  using word = double;
  static constexpr int step = 8;

  WEFT_FN bool prepare(const tile & /*t*/, int /*room*/, int /*depth*/) { return false; }

  WEFT_METHOD fragments(const tile &t, const item &own, int operand, int first)
      : operand_(operand), k_step_(t.job.operands[operand].shared[K]) {
    UNROLLED
    for (int half = 0; half < 2; half++) {
      const int line = lesser(first + 8 * half + lane() / 4, t.extents[operand] - 1);
      at_[half] = start_of(t, own, operand) + line * t.job.operands[operand].shared[operand] +
                  lane() % 4 * k_step_;
    }
  }

  // Past the `left` of k the products are -0, which changes no sum.
  WEFT_METHOD void next(int left, word (&words)[Element::parts][4]) {
    UNROLLED
    for (int w = 0; w < 4; w++) {
      const int k = 4 * step_half(operand_, w);
      typename Element::stored e;
      UNROLLED
      for (double &part : e.at) part = operand_ == A ? -0.0 : 0.0;
      if (k + lane() % 4 < left) {
        e = load_shared<decltype(e)>(at_[line_half(operand_, w)] + k * k_step_);
      }
      UNROLLED
      for (int p = 0; p < Element::parts; p++) words[p][w] = e.at[p];
    }
    at_[0] += step * k_step_, at_[1] += step * k_step_;
  }

 private:
  int operand_, k_step_, at_[2];
};

}  // namespace weft

#endif
