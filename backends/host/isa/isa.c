#include "backends/host/isa/isa.h"

static const struct {
  weft_isa isa;
  weft_isa_finder *find;
} best_first[] = {
#if defined(__x86_64__)
    {WEFT_ISA_AVX512, weft_find_avx512},
    {WEFT_ISA_AVX2, weft_find_avx2},
#elif defined(__aarch64__)
    {WEFT_ISA_NEON, weft_find_neon},
#endif
    {WEFT_ISA_GENERIC, weft_find_generic}};

weft_status weft_select_isa(const char *operation, int *isa, bool fused, weft_isa_kernels *found) {
  int best = WEFT_ISA_AUTO;
  for (int i = 0; i < WEFT_COUNT_OF(best_first); i++) {
    if (!best_first[i].find(fused, found)) continue;
    if (best == WEFT_ISA_AUTO) best = (int)best_first[i].isa;
    if (*isa == WEFT_ISA_AUTO) *isa = best;
    if (*isa == (int)best_first[i].isa) return WEFT_OK;
  }
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                   "isa (WEFT_ISA) is \"%s\", which this CPU lacks; its best is \"%s\"",
                   weft_setting_word(WEFT_KEY_ISA, *isa), weft_setting_word(WEFT_KEY_ISA, best));
}
