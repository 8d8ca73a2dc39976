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
      const int rewriting = t.job.fragments[operand].rewriting;
      if (rewriting == WEFT_PACKED) pack(t, operand, room, depth);
      if (Element::size <= 2 && rewriting == WEFT_REALIGNED) realign(t, operand, room);
    }
    return t.job.fragments[A].rewriting || t.job.fragments[B].rewriting;
  }

  WEFT_METHOD fragments(const tile &t, const item &own, int operand, int first)
      : operand_(operand) {
    const weft_cuda_fragments &f = t.job.fragments[operand];
    const int last = t.extents[operand] - 1, line = first + 8 * line_half(operand, lane() / 8);
    is_across_lines_ = Element::is_half && f.is_across_lines;
    k_step_ = is_across_lines_ ? f.k_step : 4 / per_word;
    at_ = shared_origin() + f.offset + own.room * f.room_step + own.matrix * f.matrix_step +
          own_k() * k_step_ +
          (is_across_lines_ ? weft_min(line, last & ~7) * Element::size
                            : weft_min(line + lane() % 8, last) * f.line_step);
    part_step_ = f.part_step;
  }

  // Packing pads k with zeros. Any other operand ends where k does, so in a short last step a lane
  // reads what is there, or else the step's start, and clears whatever lies past the `left` of k.
  WEFT_METHOD void next(int left, word (&words)[Element::parts][4]) {
    const bool is_short = Element::size <= 2 && left < step;
    if (is_short && own_k() >= left) at_ -= own_k() * k_step_;
    UNROLLED
    for (int p = 0; p < Element::parts; p++) {
      if (is_across_lines_) {
        load_blocks<true>(words[p], at_);
      } else {
        load_blocks<false>(words[p], at_ + p * part_step_);
      }
    }
    at_ += step * k_step_;
    if (is_short) clear_past(left, words[0]);
  }

 private:
  WEFT_METHOD void clear_past(int left, word (&words)[4]) const {
    UNROLLED
    for (int w = 0; w < 4; w++) {
      const int kept = left - step / 2 * step_half(operand_, w) - lane() % 4 * per_word;
      if (kept < per_word) words[w] &= kept > 0 ? (1U << 32 / per_word * kept) - 1 : 0;
    }
  }

  // Where along a step the piece begins whose address this lane gives to ldmatrix.
  WEFT_METHOD int own_k() const {
    return step / 2 * step_half(operand_, lane() / 8) + (is_across_lines_ ? lane() % 8 : 0);
  }

  // A thread makes a piece of a run from the two aligned pieces that hold it.
  WEFT_FN void realign(const tile &t, int operand, int room) {
    const weft_cuda_fragments f = t.job.fragments[operand];
    const weft_cuda_operand &x = t.job.operands[operand];
    const int from_step = x.shared[f.is_across_lines ? K : operand];
    const int to_step = f.is_across_lines ? f.k_step : f.line_step;
    const uint32_t count = f.runs.value * f.pieces.value * (f.matrix_step ? t.extents[BATCH] : 1);
    ROLLED
    for (uint32_t number = threadIdx.x; number < count; number += blockDim.x) {
      uint32_t rest = number;
      const int along = take(rest, f.pieces) * WEFT_PIECE, run = take(rest, f.runs);
      const int matrix = static_cast<int>(rest);
      const int from = start_of(t, operand, matrix, room) + run * from_step + along;
      const auto low = load_shared<vector<word, 4>>(from & -WEFT_PIECE);
      const auto high = load_shared<vector<word, 4>>((from & -WEFT_PIECE) + WEFT_PIECE);
      word w[] = {low.at[0],  low.at[1],  low.at[2],  low.at[3],
                  high.at[0], high.at[1], high.at[2], high.at[3]};
      UNROLLED
      for (int i = 0; i < 6; i++) w[i] = from & 8 ? w[i + 2] : w[i];
      UNROLLED
      for (int i = 0; i < 5; i++) w[i] = from & 4 ? w[i + 1] : w[i];
      vector<word, 4> piece;
      UNROLLED
      for (int i = 0; i < 4; i++) {
        piece.at[i] = static_cast<word>((uint64_t{w[i + 1]} << 32 | w[i]) >> (from & 3) * 8);
      }
      store_shared(shared_origin() + f.offset + matrix * f.matrix_step + run * to_step + along,
                   piece);
    }
  }

  // A thread makes a piece of a line, and its neighbours that of the next lines.
  WEFT_FN void pack(const tile &t, int operand, int room, int depth) {
    const weft_cuda_fragments f = t.job.fragments[operand];
    const weft_cuda_operand &x = t.job.operands[operand];
    const int k_step = x.shared[K], line_step = x.shared[operand];
    const uint32_t count = f.runs.value * f.pieces.value * (f.matrix_step ? t.extents[BATCH] : 1);
    ROLLED
    for (uint32_t number = threadIdx.x; number < count; number += blockDim.x) {
      uint32_t rest = number;
      const int line = take(rest, f.runs), piece = take(rest, f.pieces);
      const int matrix = static_cast<int>(rest), first = piece * 4 * per_word;
      const int from = start_of(t, operand, matrix, room) + line * line_step + first * k_step;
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

  int operand_, at_, k_step_, part_step_;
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
    const int start = start_of(t, own, operand);
    UNROLLED
    for (int half = 0; half < 2; half++) {
      const int line = weft_min(first + 8 * half + lane() / 4, t.extents[operand] - 1);
      at_[half] = start + line * t.job.operands[operand].shared[operand] + lane() % 4 * k_step_;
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
