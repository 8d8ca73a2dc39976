/* Asking for the next matrices while these are multiplied. */

WEFT_INLINE void prefetch_lines(const char *a, const char *b, const char *c) {
  __builtin_prefetch(a);
  __builtin_prefetch(b);
  __builtin_prefetch(c);
}

/* Tiny matrices go by so quickly that the next one is too near. This covers memory's latency. */
enum { PREFETCH_DISTANCE = 1024 };

WEFT_INLINE void prefetch_span(const char *a, const char *b, const char *c, int64_t bytes) {
  int64_t at = PREFETCH_DISTANCE;
  do {
    prefetch_lines(a + at, b + at, c + at);
    at += WEFT_CACHE_LINE;
  } while (at < PREFETCH_DISTANCE + bytes);
}

WEFT_INLINE void prefetch_ahead(weft_gemm_prefetch *prefetch) {
  const char *a = prefetch->at.a, *b = prefetch->at.b;
  char *c = prefetch->at.c;
  int64_t lines = prefetch->lines;
  do {
    OPAQUE(a);
    OPAQUE(b);
    prefetch_lines(a, b, c);
    a += prefetch->step.a, b += prefetch->step.b, c += prefetch->step.c;
  } while (--lines != 0);
  prefetch->at.a = a;
  prefetch->at.b = b;
  prefetch->at.c = c;
}
