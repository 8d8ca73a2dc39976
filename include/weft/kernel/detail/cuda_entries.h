/* The __global__ functions that run a kernel's body, and the entry that launches them. A team
   kernel needs a block for each team; the other kernels cover their indices with a grid of any
   size. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_CUDA_ENTRIES_H
#define WEFT_KERNEL_DETAIL_CUDA_ENTRIES_H

#include <weft/kernel/team.h>

namespace weft {

/* The threads of the kernel with traits K that a multiprocessor's registers must hold. For a user's
   kernel one block is enough; otherwise ptxas spills registers to fit more blocks. */
template <class K>
constexpr int resident_threads = 1;

/* The parameters are grid constants, so that taking their address makes no copy. */
#define WEFT_GLOBAL(most_threads, name)                                                    \
  static __global__ void __launch_bounds__(most_threads,                                   \
                                           (resident_threads<K> - 1) / (most_threads) + 1) \
      name(const __grid_constant__ typename K::arguments given,                            \
           const __grid_constant__ weft_pass pass)

/* Unrolling would start each thread with a 64-bit division. */
#define WEFT_ACROSS_GRID(index, range, axis)                                                    \
  WEFT_DEVICE_UNROLL(1)                                                                         \
  for (int64_t index = (range).begin + (int64_t)blockIdx.axis * blockDim.axis + threadIdx.axis; \
       (index) < (range).end; (index) += (int64_t)gridDim.axis * blockDim.axis)

template <class K>
WEFT_GLOBAL(WEFT_MOST_LOOP_THREADS, loop_kernel) {
  if constexpr (K::rank == 1) {
    WEFT_ACROSS_GRID(k, pass.ranges[2], x) K::at(&given, 0, 0, k);
  } else {
    WEFT_ACROSS_GRID(i, pass.ranges[0], z) {
      WEFT_ACROSS_GRID(j, pass.ranges[1], y) {
        WEFT_ACROSS_GRID(k, pass.ranges[2], x) K::at(&given, i, j, k);
      }
    }
  }
}

/* For each chunk, one warp calls work(chunk, first, lane). Even an empty range has one chunk. */
template <class Work>
WEFT_FN void each_chunk(weft_range range, Work work) {
  const int warps = (int)blockDim.x / WEFT_WARP_SIZE;
  for (int64_t chunk = (int64_t)blockIdx.x * warps + threadIdx.x / WEFT_WARP_SIZE;
       chunk == 0 || range.begin + chunk * WEFT_CHUNK < range.end;
       chunk += (int64_t)gridDim.x * warps) {
    work(chunk, range.begin + chunk * WEFT_CHUNK, (int)threadIdx.x % WEFT_WARP_SIZE);
  }
}

template <class K, bool OverValues>
WEFT_GLOBAL(WEFT_MOST_LOOP_THREADS, reduce_kernel) {
  using R = typename K::reducer;
  using T = typename R::value;
  const auto step = [&](int64_t i, T *partial) {
    if (OverValues) {
      *partial = R::join(*partial, static_cast<const T *>(pass.as.tree.values)[i]);
    } else {
      K::at(&given, i, partial);
    }
  };
  each_chunk(pass.ranges[2], [&](int64_t chunk, int64_t first, int lane) {
    const T total = reduce_chunk<R>(first, pass.ranges[2].end, lane, step);
    if (lane == 0) static_cast<T *>(pass.as.tree.results)[chunk] = total;
  });
}

template <class K, bool OverValues>
WEFT_GLOBAL(WEFT_MOST_LOOP_THREADS, scan_kernel) {
  using R = typename K::reducer;
  using T = typename R::value;
  T *const values = static_cast<T *>(pass.as.tree.values);
  T *const results = static_cast<T *>(pass.as.tree.results);
  const weft_scan_stage stage = pass.as.tree.stage;
  const auto element = [&](int64_t i) { return OverValues ? values[i] : K::element(&given, i); };
  const auto store = [&](int64_t i, T prefix) {
    if (stage == WEFT_SCAN_TOTALS) return;
    if (OverValues) {
      values[i] = prefix;
    } else {
      K::at(&given, i, prefix);
    }
  };
  each_chunk(pass.ranges[2], [&](int64_t chunk, int64_t first, int lane) {
    const int64_t end = pass.ranges[2].end, stop = weft_min(first + WEFT_CHUNK, end);
    const T carry = scan_rows<R, (K::inclusive && !OverValues)>(
        stage == WEFT_SCAN_SEEDED ? results[chunk] : R::identity(), first, stop, lane, element,
        store);
    if (lane != 0) return;
    if (stage == WEFT_SCAN_TOTALS) results[chunk] = carry;
    if (stop == end && pass.as.tree.total) *static_cast<T *>(pass.as.tree.total) = carry;
  });
}

/* Unless the kernel declares its team size, it is limited to the registers that a member of the
   largest team can have. */
template <class K>
WEFT_GLOBAL(K::size != 0 ? K::size : (int)WEFT_MAX_TEAM_SIZE, team_kernel) {
  weft_team team;
  team.league_rank = pass.ranges[2].begin + blockIdx.x;
  team.league_size = pass.ranges[2].end;
  team.rank = (int)threadIdx.x;
  team.size = K::size != 0 ? K::size : (int)blockDim.x;
  team.warp = (int)(threadIdx.x / WEFT_WARP_SIZE);
  team.lane = (int)(threadIdx.x % WEFT_WARP_SIZE);
  team.lanes = weft_warp_lanes(team);
  team.automatic = K::size == 0 && pass.as.team.automatic;
  team.nesting = 0;
  team.scratch = dynamic_shared();
  team.scratch_bytes = pass.as.team.scratch_bytes;
  team.runner = const_cast<weft_pass *>(&pass);
  K::at(&given, team);
}

template <class Arguments>
static int launch(void (*kernel)(Arguments, weft_pass), const void *arguments,
                  const weft_pass *pass, const weft_grid *grid, size_t value_size = 0,
                  size_t shared_bytes = 0) {
  if ((size_t)grid->argument_size != sizeof(Arguments) || (size_t)grid->value_size != value_size) {
    return WEFT_SIZES_DIFFER;
  }
  void *parameters[] = {const_cast<void *>(arguments), const_cast<weft_pass *>(pass)};
  const cudaError_t error =
      cudaLaunchKernel(kernel, dim3(grid->blocks[0], grid->blocks[1], grid->blocks[2]),
                       dim3(grid->threads[0], grid->threads[1], grid->threads[2]), parameters,
                       shared_bytes, static_cast<cudaStream_t>(grid->stream));
  if (error != cudaSuccess) cudaGetLastError(); /* Weft's status alone reports the error */
  return error;
}

/* A function must ask permission to use more than 48 KiB of shared memory, counting what the
   collective calls use. So a kernel with scratch asks for the device's maximum, once in each
   context. It remembers enough contexts for the GPUs of a node. */
template <class K>
static int launch_teams(const void *arguments, const weft_pass *pass, const weft_grid *grid) {
  constexpr int contexts = 16;
  static uint64_t allowed_in[contexts];
  uint64_t *const allowed = &allowed_in[grid->context % contexts];
  const size_t bytes = (size_t)weft_scratch_rounded(pass->as.team.scratch_bytes);
  if (bytes > 0 && __atomic_load_n(allowed, __ATOMIC_ACQUIRE) != grid->context) {
    cudaFuncAttributes own;
    cudaError_t error = cudaFuncGetAttributes(&own, team_kernel<K>);
    if (error == cudaSuccess) {
      error = cudaFuncSetAttribute(team_kernel<K>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   grid->most_shared_bytes - (int)own.sharedSizeBytes);
    }
    if (error != cudaSuccess) return cudaGetLastError(), error;
    __atomic_store_n(allowed, grid->context, __ATOMIC_RELEASE);
  }
  return launch(team_kernel<K>, arguments, pass, grid, 0, bytes);
}

}  // namespace weft

/* NOLINTBEGIN(bugprone-macro-parentheses,misc-definitions-in-headers): one file compiles these */
/* The struct's members could hide a user's names, so only Weft's own names appear inside it. */
#define WEFT_TRAITS(name, type, ...)         \
  typedef type name##_weft_arguments;        \
  namespace {                                \
  struct name##_weft_traits {                \
    typedef name##_weft_arguments arguments; \
    __VA_ARGS__                              \
  };                                         \
  }

#define WEFT_LOOP_ENTRIES(name, type, dimensions)                                               \
  WEFT_TRAITS(                                                                                  \
      name, type, static constexpr int rank = (dimensions); WEFT_FN void at(                    \
          const arguments *a, int64_t i, int64_t j, int64_t k) { name##_weft_at(a, i, j, k); }) \
  WEFT_DEVICE_PROTOTYPE(name) {                                                                 \
    return weft::launch(weft::loop_kernel<name##_weft_traits>, arguments, pass, grid);          \
  }

#define WEFT_TREE_ENTRY(name, kernel, with)                                       \
  WEFT_DEVICE_PROTOTYPE(name) {                                                   \
    return weft::launch(pass->as.tree.values ? kernel<name##_weft_traits, true>   \
                                             : kernel<name##_weft_traits, false>, \
                        arguments, pass, grid, sizeof(WEFT_VALUE(with)));         \
  }

#define WEFT_REDUCE_ENTRIES(name, type, with)                                      \
  WEFT_TRAITS(                                                                     \
      name, type, typedef weft_reducer_##with reducer;                             \
      WEFT_FN void at(const arguments *a, int64_t i, WEFT_VALUE(with) * partial) { \
        name##_weft_body(a, i, partial);                                           \
      })                                                                           \
  WEFT_TREE_ENTRY(name, weft::reduce_kernel, with)

#define WEFT_SCAN_ENTRIES(name, type, with, function, is_inclusive)                  \
  WEFT_FN WEFT_VALUE(with) name##_weft_element(const type *weft_a, int64_t weft_i) { \
    return function(weft_a, weft_i);                                                 \
  }                                                                                  \
  WEFT_TRAITS(                                                                       \
      name, type, typedef weft_reducer_##with reducer;                               \
      static constexpr bool inclusive = (is_inclusive);                              \
      WEFT_FN WEFT_VALUE(with) element(const arguments *a, int64_t i) {              \
        return name##_weft_element(a, i);                                            \
      } WEFT_FN void at(const arguments *a, int64_t i, WEFT_VALUE(with) prefix) {    \
        name##_weft_body(a, i, prefix);                                              \
      })                                                                             \
  WEFT_TREE_ENTRY(name, weft::scan_kernel, with)

#define WEFT_TEAM_ENTRIES(name, type, declared)                                           \
  constexpr int name##_weft_size = (declared);                                            \
  WEFT_TRAITS(                                                                            \
      name, type, static constexpr int size = name##_weft_size;                           \
      WEFT_FN void at(const arguments *a, weft_team team) { name##_weft_body(a, team); }) \
  WEFT_DEVICE_PROTOTYPE(name) {                                                           \
    return weft::launch_teams<name##_weft_traits>(arguments, pass, grid);                 \
  }
/* NOLINTEND(bugprone-macro-parentheses,misc-definitions-in-headers) */

#endif
