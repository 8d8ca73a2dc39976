// Every PTX instruction of this back end's own kernels, and every access to an operand, so that the
// simulator can stand in for them and count them. An address in shared memory is an int.
#ifndef WEFT_BACKENDS_CUDA_PTX_HPP
#define WEFT_BACKENDS_CUDA_PTX_HPP

#include <weft/kernel/half.h>
// This one needs that before it.
#include <weft/kernel/detail/cuda_ptx.h>

#include "backends/cuda/raw.hpp"

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

// Older GPUs copy through registers, and are never given a tensor-core kernel.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define WEFT_SINCE_AMPERE(...) __VA_ARGS__
constexpr bool since_ampere = true;
#else
#define WEFT_SINCE_AMPERE(...)
constexpr bool since_ampere = false;
#endif

namespace weft {

// That of the dynamic part.
WEFT_FN int shared_origin() { return static_cast<int>(__cvta_generic_to_shared(dynamic_shared())); }

// These two are volatile, which keeps their order with barriers and with each other.
template <class T>
WEFT_FN T load_shared(int address) {
  uint32_t w[4];
  if constexpr (sizeof(T) == 1) asm volatile("ld.shared.u8 %0, [%1];" : "=r"(w[0]) : "r"(address));
  if constexpr (sizeof(T) == 2) asm volatile("ld.shared.u16 %0, [%1];" : "=r"(w[0]) : "r"(address));
  if constexpr (sizeof(T) == 4) asm volatile("ld.shared.u32 %0, [%1];" : "=r"(w[0]) : "r"(address));
  if constexpr (sizeof(T) == 8) {
    asm volatile("ld.shared.v2.u32 {%0, %1}, [%2];" : "=r"(w[0]), "=r"(w[1]) : "r"(address));
  }
  if constexpr (sizeof(T) == 16) {
    asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
                 : "r"(address));
  }
  T x;
  memcpy(&x, w, sizeof x);
  return x;
}

template <class T>
WEFT_FN void store_shared(int address, T x) {
  uint32_t w[4] = {};
  memcpy(w, &x, sizeof x);
  if constexpr (sizeof(T) == 1) asm volatile("st.shared.u8 [%0], %1;" ::"r"(address), "r"(w[0]));
  if constexpr (sizeof(T) == 2)
    asm volatile("st.shared.u16 [%0], %1;" ::"r"(address), "h"(static_cast<uint16_t>(w[0])));
  if constexpr (sizeof(T) == 4) asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(w[0]));
  if constexpr (sizeof(T) == 8) {
    asm volatile("st.shared.v2.u32 [%0], {%1, %2};" ::"r"(address), "r"(w[0]), "r"(w[1]));
  }
  if constexpr (sizeof(T) == 16) {
    asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(address), "r"(w[0]), "r"(w[1]),
                 "r"(w[2]), "r"(w[3]));
  }
}

// The bytes may not be there until wait_for_copies().
template <int Bytes>
WEFT_FN void copy_to_shared(int address, const char *from) {
  __builtin_assume(__isGlobal(from));
  const size_t global = __cvta_generic_to_global(from);
  if constexpr (Bytes < 4 || !since_ampere) {
    store_shared(address, *reinterpret_cast<const raw<Bytes> *>(from));
  } else if constexpr (Bytes == 16) {  // whole pieces are read once, so they pass the cache by
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(global), "n"(Bytes)
                 : "memory");
  }
}

template <int Bytes>
WEFT_FN void copy_from_shared(int address, char *to) {
  __builtin_assume(__isGlobal(to));
  *reinterpret_cast<raw<Bytes> *>(to) = load_shared<raw<Bytes>>(address);
}

template <class T>
WEFT_FN T load_global(const char *from) {
  __builtin_assume(__isGlobal(from));
  const auto words = *reinterpret_cast<const raw<sizeof(T)> *>(from);
  T x;
  memcpy(&x, &words, sizeof x);
  return x;
}

template <class T>
WEFT_FN void store_global(char *to, T x) {
  __builtin_assume(__isGlobal(to));
  raw<sizeof x> words;
  memcpy(&words, &x, sizeof x);
  *reinterpret_cast<raw<sizeof x> *>(to) = words;
}

WEFT_FN void end_group_of_copies() {
  WEFT_SINCE_AMPERE(asm volatile("cp.async.commit_group;" ::: "memory"));
}

// For this thread's groups of copies, all but the last.
WEFT_FN void wait_for_copies() {
  WEFT_SINCE_AMPERE(asm volatile("cp.async.wait_group 1;" ::: "memory"));
}

// Four blocks of 8 rows of 16 bytes. Lane 8 b + r gives the address of row r of block b. Of each
// block, lane 4 g + t gets word t of row g; or if transposed, half-word g of rows 2 t and 2 t + 1.
template <bool Transposed>
WEFT_FN void load_blocks(uint32_t (&x)[4], int address) {
#define WEFT_LDMATRIX(option)                                                               \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" option ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])                             \
               : "r"(address)                                                               \
               : "memory")
  if constexpr (Transposed) {
    WEFT_LDMATRIX(".trans");
  } else {
    WEFT_LDMATRIX("");
  }
}

// c += a b for 16 rows and 8 columns, along as much of k as 8 words hold. Lane 4 g + t has words t
// and t + 4 of column g in b, those of rows g and g + 8 in a, with the rows changing faster, and
// columns 2 t and 2 t + 1 of those rows in c, with the columns changing faster.
#define WEFT_MMA(name, real, held, kind)                                                \
  WEFT_FN void name(real(&c)[4], const uint32_t(&a)[4], uint32_t b0, uint32_t b1) {     \
    WEFT_SINCE_AMPERE(                                                                  \
        asm volatile("mma.sync.aligned." kind                                           \
                     " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                     : held(c[0]), held(c[1]), held(c[2]), held(c[3])                   \
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1)));  \
  }
WEFT_MMA(mma_f16, float, "+f", "m16n8k16.row.col.f32.f16.f16.f32")
WEFT_MMA(mma_bf16, float, "+f", "m16n8k16.row.col.f32.bf16.bf16.f32")
WEFT_MMA(mma_tf32, float, "+f", "m16n8k8.row.col.f32.tf32.tf32.f32")
WEFT_MMA(mma_i8_i8, uint32_t, "+r", "m16n8k32.row.col.s32.s8.s8.s32")
WEFT_MMA(mma_i8_u8, uint32_t, "+r", "m16n8k32.row.col.s32.s8.u8.s32")
WEFT_MMA(mma_u8_i8, uint32_t, "+r", "m16n8k32.row.col.s32.u8.s8.s32")
WEFT_MMA(mma_u8_u8, uint32_t, "+r", "m16n8k32.row.col.s32.u8.u8.s32")

// The same for doubles. Before Hopper an instruction takes a quarter: 8 rows, and 4 along k.
WEFT_FN void mma_f64(double (&c)[4], const double (&a)[4], double b0, double b1) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b0), "d"(b1));
#elif __CUDA_ARCH__ >= 800
  UNROLLED
  for (int w = 0; w < 4; w++) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(c[w % 2 * 2]), "+d"(c[w % 2 * 2 + 1])
                 : "d"(a[w]), "d"(w < 2 ? b0 : b1));
  }
#endif
}

WEFT_FN float fused(float x, float y, float z) { return fmaf(x, y, z); }
WEFT_FN double fused(double x, double y, double z) { return fma(x, y, z); }
WEFT_FN uint32_t fused(uint32_t x, uint32_t y, uint32_t z) { return x * y + z; }

// The results are those of <weft/kernel/half.h>, NaN payloads aside.
WEFT_FN float to_f32(weft_f16 x) {
  float y;
  asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(x.bits));
  return y;
}

WEFT_FN weft_f16 to_f16(float x) {
  weft_f16 y;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(y.bits) : "f"(x));
  return y;
}

WEFT_FN weft_bf16 to_bf16(float x) {
  weft_bf16 y = weft_bf16_from_f32(x);
  WEFT_SINCE_AMPERE(asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(y.bits) : "f"(x)));
  return y;
}

// x, though the compiler does not know it. So what follows from x is computed again, and not kept.
WEFT_FN int64_t disguised(int64_t x) {
  asm volatile("" : "+l"(x));
  return x;
}

WEFT_FN uint32_t high_product(uint32_t x, uint32_t y) { return __umulhi(x, y); }

WEFT_FN float to_f32_towards_zero(double x) { return __double2float_rz(x); }

}  // namespace weft

#endif
