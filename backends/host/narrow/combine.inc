/* From sums to C, as gemm/kernels/arithmetic.h does it: c = fma(beta, c, alpha * sum). Both are
   contiguous along the first axis. */

/* Constant in each instance. */
typedef struct {
  bool integer, scales, reads;
} combine_form;

WEFT_INLINE words combine_vector(const combine_form form, words alpha, words sum, words beta,
                                 words c) {
  if (form.integer)
    return (form.scales ? alpha * sum : sum) + (!form.reads   ? (words){0}
                                                : form.scales ? beta * c
                                                              : c);
  const floats product = (floats)alpha * (floats)sum;
  return (words)(form.reads ? fused((floats)beta, (floats)c, product) : product);
}

WEFT_INLINE void combine(const combine_form form, const weft_gemm_epilogue *epilogue, char *c,
                         const char *sums, const weft_copy_axis axes[3]) {
  const words alpha = repeat_word((const char *)&epilogue->alpha.value),
              beta = repeat_word((const char *)&epilogue->beta.value);
  const weft_copy_axis y = axes[1], z = axes[2];
  const int64_t bytes = axes[0].extent * WEFT_WORD;
  for (int64_t k = 0; k < z.extent; k++) {
    for (int64_t j = 0; j < y.extent; j++) {
      char *to = c + j * y.dst + k * z.dst;
      const char *from = sums + j * y.src + k * z.src;
      int64_t at = 0;
      for (; at + VECTOR_BYTES <= bytes; at += VECTOR_BYTES) {
        const words old = form.reads ? load_words(to + at) : alpha;
        store_words(to + at, combine_vector(form, alpha, load_words(from + at), beta, old));
      }
      for (; at < bytes; at += WEFT_WORD) {
        const words old = form.reads ? repeat_word(to + at) : alpha;
        const uint32_t word = combine_vector(form, alpha, repeat_word(from + at), beta, old)[0];
        memcpy(to + at, &word, sizeof word);
      }
    }
  }
}

static void combine_f32(const weft_gemm_epilogue *epilogue, char *c, const char *sums,
                        const weft_copy_axis axes[3]) {
  if (HAS_SHORTER && axes[0].extent % WORD_LANES != 0) {
    SHORTER->combine_f32(epilogue, c, sums, axes);
  } else if (epilogue->beta.kind == WEFT_FACTOR_ZERO) {
    combine((combine_form){false, true, false}, epilogue, c, sums, axes);
  } else {
    combine((combine_form){false, true, true}, epilogue, c, sums, axes);
  }
}

static void combine_i32(const weft_gemm_epilogue *epilogue, char *c, const char *sums,
                        const weft_copy_axis axes[3]) {
  if (HAS_SHORTER && axes[0].extent % WORD_LANES != 0) {
    SHORTER->combine_i32(epilogue, c, sums, axes);
  } else if (epilogue->alpha.kind == WEFT_FACTOR_ONE && epilogue->beta.kind == WEFT_FACTOR_ONE) {
    combine((combine_form){true, false, true}, epilogue, c, sums, axes);
  } else if (epilogue->beta.kind == WEFT_FACTOR_ZERO) {
    combine((combine_form){true, true, false}, epilogue, c, sums, axes);
  } else {
    combine((combine_form){true, true, true}, epilogue, c, sums, axes);
  }
}
