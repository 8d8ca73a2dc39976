/* The edges of columns, through AVX-512's masks. */
#ifndef WEFT_BACKENDS_HOST_SIMD_MASKS_H
#define WEFT_BACKENDS_HOST_SIMD_MASKS_H

typedef __mmask16 vec_edge;
WEFT_INLINE vec_edge vec_make_edge(int lanes) { return (vec_edge)((1U << lanes) - 1); }

/* These use assembly because, with intrinsics, gcc keeps the mask in memory and fetches it at each
   step of a loop. */
#if REAL_BYTES == 4
#define OF_REALS(instruction) instruction "ps "
#else
#define OF_REALS(instruction) instruction "pd "
#endif
typedef char vec_memory[VEC_BYTES];

WEFT_INLINE vec vec_load_part(const char *p, vec_edge edge) {
  vec v;
  __asm__(OF_REALS("vmovu") "%1, %0%{%2%}%{z%}"
          : "=v"(v)
          : "m"(*(const vec_memory *)p), "Yk"(edge));
  return v;
}

WEFT_INLINE void vec_store_part(char *p, vec v, vec_edge edge) {
  __asm__(OF_REALS("vmovu") "%1, %0%{%2%}" : "+m"(*(vec_memory *)p) : "v"(v), "Yk"(edge));
}

#endif
