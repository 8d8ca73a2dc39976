/* Packing for the dot-product instructions, which take several steps along k from each word: four
   of BYTE or FLIPPED_BYTE, and two of any other kind. */

WEFT_INLINE int64_t per_word(const kind from) { return from <= FLIPPED_BYTE ? 4 : 2; }
WEFT_INLINE int64_t field_bytes(const kind from) { return WEFT_WORD / per_word(from); }
WEFT_INLINE uint32_t flipped_bits(const kind from) { return from == FLIPPED_BYTE ? 0x80 : 0; }

WEFT_INLINE bool is_floating(const kind from) { return from == BF16 || from == F32; }

typedef uint16_t word_halves __attribute__((vector_size(VECTOR_BYTES)));

/* Exchanges a pair of bf16, and marks in `outside` any that is outside the dot's range. */
WEFT_INLINE words finished(const kind from, words x, words *outside) {
  enum { LEAST = (127 - 56) << 7, END = (127 + 58) << 7 };
  if (!is_floating(from)) return x;
  const word_halves sizes = (word_halves)x & 0x7FFF;
  *outside |= (words)sizes & (words)(sizes - LEAST >= END - LEAST);
  return x << 16 | x >> 16;
}

WEFT_INLINE uint32_t load_field(const kind from, const char *p) {
  if (from == I8) return (uint16_t)(int8_t)*p;
  if (from <= U8) return (uint8_t)*p ^ flipped_bits(from);
  uint32_t bits = 0;
  memcpy(&bits, p, (size_t)bytes_of(from));
  return from == F32 ? weft_bf16_from_f32(weft_f32_from_bits(bits)).bits : bits;
}

WEFT_INLINE words load_fields(const kind from, const char *p) {
  if (from == I8) return load_i8(p) & 0xFFFF;
  if (from <= U8) return load_u8(p) ^ flipped_bits(from);
  return from == F32 ? round_to_bf16(load_words(p)) >> 16 : load_u16(p);
}

WEFT_INLINE words zip(const kind from, const char *p, int64_t step, int64_t count) {
  words x = load_fields(from, p);
  UNROLLED
  for (int64_t i = 1; i < per_word(from); i++) {
    if (i < count) x |= load_fields(from, p + i * step) << (uint32_t)(8 * i * field_bytes(from));
  }
  return x;
}

/* The lines are contiguous, and fill a vector. */
WEFT_INLINE void pack_across(const kind from, char *dst, const char *src, int64_t lines,
                             weft_copy_axis depth, words *outside) {
  const int64_t last = lines - WORD_LANES, rest = depth.extent % per_word(from);
  for (int64_t line = 0;; line = min_i64(line + WORD_LANES, last)) {
    char *to = dst + line * WEFT_WORD;
    const char *at = src + line * bytes_of(from);
#pragma GCC unroll 2
    for (int64_t left = depth.extent / per_word(from); left > 0; left--) {
      store_words(to, finished(from, zip(from, at, depth.src, per_word(from)), outside));
      to += depth.dst, at += per_word(from) * depth.src;
    }
    if (rest > 0) store_words(to, finished(from, zip(from, at, depth.src, rest), outside));
    if (line == last) return;
  }
}

WEFT_INLINE void pack_vector(const kind from, char *dst, const char *src, words *outside) {
  words x;
  if (from == F32) {
    convert_vector(F32, BF16, (char *)&x, src);
    convert_vector(F32, BF16, (char *)&x + VECTOR_BYTES / 2, src + VECTOR_BYTES);
  } else if (from == I8 || from == U8) {
    x = load_byte_pairs(src, from == I8);
  } else {
    x = load_words(src) ^ flipped_bits(from) * 0x01010101;
  }
  store_words(dst, finished(from, x, outside));
}

WEFT_INLINE void pack_singly(const kind from, char *dst, const char *src, weft_copy_axis depth,
                             words *outside) {
  for (int64_t k = 0; k < depth.extent; k += per_word(from), dst += depth.dst) {
    uint32_t word = 0;
    UNROLLED
    for (int64_t i = 0; i < per_word(from); i++) {
      if (k + i < depth.extent)
        word |= load_field(from, src + (k + i) * depth.src) << 8 * i * field_bytes(from);
    }
    word = finished(from, word + (words){0}, outside)[0];
    memcpy(dst, &word, sizeof word);
  }
}

/* k is contiguous on both sides, and fills a vector of words. The last vector is moved back to end
   with the whole words. */
WEFT_INLINE void pack_along(const kind from, char *dst, const char *src, weft_copy_axis depth,
                            words *outside) {
  const int64_t step = per_word(from) * WORD_LANES, field = field_bytes(from);
  const int64_t whole = depth.extent & -per_word(from), last = whole - step;
  for (int64_t k = 0; k < last; k += step)
    pack_vector(from, dst + k * field, src + k * bytes_of(from), outside);
  pack_vector(from, dst + last * field, src + last * bytes_of(from), outside);
  depth.extent -= whole;
  pack_singly(from, dst + whole * field, src + whole * bytes_of(from), depth, outside);
}

/* Lines of whole words that follow each other with no gap are one long line. */
WEFT_INLINE void lengthen(const kind from, weft_copy_axis *depth, weft_copy_axis *outer) {
  if (depth->extent % per_word(from) == 0 && outer->src == depth->extent * depth->src &&
      outer->dst == depth->extent * field_bytes(from)) {
    depth->extent *= outer->extent;
    outer->extent = 1;
  }
}

WEFT_INLINE bool pack(const kind from, const weft_word_kind result, char *dst, const char *src,
                      weft_copy_axis lines, weft_copy_axis depth, weft_copy_axis matrices) {
  const bool across =
      lines.src == bytes_of(from) && lines.dst == WEFT_WORD && lines.extent >= WORD_LANES;
  bool along = !across && depth.src == bytes_of(from) && depth.dst == WEFT_WORD;
  if (along) lengthen(from, &depth, &lines);
  if (along && lines.extent == 1) lengthen(from, &depth, &matrices);
  along = along && depth.extent >= per_word(from) * WORD_LANES;
  if (HAS_SHORTER && !across && !along)
    return SHORTER->pack[result](dst, src, lines, depth, matrices);
  words outside = {0};
  for (int64_t i = 0; i < matrices.extent; i++, dst += matrices.dst, src += matrices.src) {
    if (across) pack_across(from, dst, src, lines.extent, depth, &outside);
    for (int64_t line = 0; !across && line < lines.extent; line++) {
      if (along) {
        pack_along(from, dst + line * lines.dst, src + line * lines.src, depth, &outside);
      } else {
        pack_singly(from, dst + line * lines.dst, src + line * lines.src, depth, &outside);
      }
    }
  }
  uint32_t any = 0;
  for (int l = 0; l < WORD_LANES; l++) any |= outside[l];
  return !any;
}

#define PACKER(from, result)                                                                      \
  static bool pack_##from(char *dst, const char *src, weft_copy_axis lines, weft_copy_axis depth, \
                          weft_copy_axis matrices) {                                              \
    return pack(from, result, dst, src, lines, depth, matrices);                                  \
  }
PACKER(BYTE, WEFT_FOUR_BYTES)
PACKER(FLIPPED_BYTE, WEFT_FOUR_FLIPPED_BYTES)
PACKER(I8, WEFT_PAIRS_OF_I8)
PACKER(U8, WEFT_PAIRS_OF_U8)
PACKER(BF16, WEFT_PAIRS_OF_BF16)
PACKER(F32, WEFT_PAIRS_OF_F32)
