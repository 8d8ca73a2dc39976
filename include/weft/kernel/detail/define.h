/* What the macros of <weft/kernel.h> expand to: the body's prototype, the entries that run it on
   the host or the device, the launch function, and the head of the body. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_DEFINE_H
#define WEFT_KERNEL_DETAIL_DEFINE_H

#include <weft/kernel/base.h>

/* weft_add_kernels() defines WEFT_CUDA_UNIT as a name for its CMake target, so that two libraries
   can have kernels with the same name. */
#define WEFT_DEVICE_SYMBOL(name) WEFT_PASTE(WEFT_CUDA_UNIT, _##name)
#define WEFT_DEVICE_PROTOTYPE(name)                                                \
  WEFT_LINKAGE __attribute__((visibility("hidden"))) int WEFT_DEVICE_SYMBOL(name)( \
      const void *arguments, const weft_pass *pass, const weft_grid *grid)

#ifdef WEFT_DEVICE_PASS
#include <weft/kernel/detail/cuda_entries.h>
#define WEFT_ON_HOST(...)
#else
#include <weft/kernel/detail/host_entries.h>
#define WEFT_ON_HOST(...) __VA_ARGS__
#endif

#ifdef WEFT_CUDA_UNIT
#define WEFT_DECLARE_DEVICE_ENTRY(name) WEFT_DEVICE_PROTOTYPE(name);
#define WEFT_DEVICE_ENTRY(name) WEFT_DEVICE_SYMBOL(name)
#else
#define WEFT_DECLARE_DEVICE_ENTRY(name)
#define WEFT_DEVICE_ENTRY(name) NULL
#endif

#define WEFT_LAST_VIEW \
  { NULL, 0, 0, 0 }

/* The sizeof term makes this fail to compile if `member` is not a view. */
#define WEFT_OFFSET_OF_VIEW(member) \
  (offsetof(weft_arguments, member) + 0 * sizeof(((weft_arguments *)0)->member.conjugated))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define WEFT_LAUNCHER static inline WEFT_UNUSED weft_status

/* `facts` is the fields of weft_kernel from `rank` to `value_dtype`. */
#define WEFT_DESCRIBE(name, type, pattern, facts, over_values, ...)                               \
  static_assert(sizeof(type) <= WEFT_MAX_ARGUMENT_BYTES, "over WEFT_MAX_ARGUMENT_BYTES: " #type); \
  WEFT_DECLARE_DEVICE_ENTRY(name)                                                                 \
  static inline const weft_kernel *name##_weft_kernel(void) {                                     \
    typedef type weft_arguments WEFT_UNUSED;                                                      \
    static const weft_view_use weft_views[] = {__VA_ARGS__};                                      \
    static const weft_kernel weft_described = {WEFT_KERNEL_ABI,                                   \
                                               pattern,                                           \
                                               #name,                                             \
                                               sizeof(type),                                      \
                                               WEFT_UNPACK facts,                                 \
                                               weft_views,                                        \
                                               WEFT_HOST_ENTRY_LIST(name),                        \
                                               over_values,                                       \
                                               WEFT_DEVICE_ENTRY(name),                           \
                                               0};                                                \
    return &weft_described;                                                                       \
  }
#define WEFT_UNPACK(...) __VA_ARGS__

/* `indices` are the last `rank` of weft_i, weft_j and weft_k. */
#define WEFT_DEFINE_LOOP(name, type, rank, parameters, indices, range_parameters, ranges, ...) \
  WEFT_FN void name##_weft_body parameters;                                                    \
  WEFT_FN void name##_weft_at(const type *weft_a, WEFT_UNUSED int64_t weft_i,                  \
                              WEFT_UNUSED int64_t weft_j, int64_t weft_k) {                    \
    name##_weft_body(weft_a, WEFT_UNPACK indices);                                             \
  }                                                                                            \
  WEFT_LOOP_ENTRIES(name, type, rank)                                                          \
  WEFT_ON_HOST(                                                                                \
      WEFT_DESCRIBE(name, type, WEFT_PATTERN_FOR, (rank, 0, 0, 0, 0), NULL, __VA_ARGS__)       \
          WEFT_LAUNCHER name(weft_space *weft_on, WEFT_UNPACK range_parameters, type weft_a) { \
            const weft_range weft_ranges[] = {WEFT_UNPACK ranges};                             \
            return weft_launch_loop(weft_on, name##_weft_kernel(), &weft_a, weft_ranges);      \
          })                                                                                   \
  WEFT_FN void name##_weft_body parameters

#define WEFT_ARGUMENTS(type, a) WEFT_UNUSED const type *a
#define WEFT_INDEX(i) WEFT_UNUSED const int64_t i

#define WEFT_DEFINE_FOR(name, type, a, i, ...)                                        \
  WEFT_DEFINE_LOOP(name, type, 1, (WEFT_ARGUMENTS(type, a), WEFT_INDEX(i)), (weft_k), \
                   (weft_range weft_k), (weft_k), __VA_ARGS__)

#define WEFT_DEFINE_FOR_2D(name, type, a, i, j, ...)                                           \
  WEFT_DEFINE_LOOP(name, type, 2, (WEFT_ARGUMENTS(type, a), WEFT_INDEX(i), WEFT_INDEX(j)),     \
                   (weft_j, weft_k), (weft_range weft_j, weft_range weft_k), (weft_j, weft_k), \
                   __VA_ARGS__)

#define WEFT_DEFINE_FOR_3D(name, type, a, i, j, k, ...)                                      \
  WEFT_DEFINE_LOOP(                                                                          \
      name, type, 3, (WEFT_ARGUMENTS(type, a), WEFT_INDEX(i), WEFT_INDEX(j), WEFT_INDEX(k)), \
      (weft_i, weft_j, weft_k), (weft_range weft_i, weft_range weft_j, weft_range weft_k),   \
      (weft_i, weft_j, weft_k), __VA_ARGS__)

#define WEFT_TREE_LAUNCHERS(name, type, pattern, reducer, ...)                                   \
  WEFT_DESCRIBE(name, type, pattern,                                                             \
                (1, 0, sizeof(WEFT_VALUE(reducer)), __alignof__(WEFT_VALUE(reducer)),            \
                 weft_dtype_of_##reducer),                                                       \
                name##_weft_over_values, __VA_ARGS__)                                            \
  WEFT_LAUNCHER name(weft_space *weft_on, weft_range weft_k, type weft_a,                        \
                     WEFT_VALUE(reducer) * weft_result) {                                        \
    return weft_launch_tree(weft_on, name##_weft_kernel(), &weft_a, weft_k, weft_result, NULL);  \
  }                                                                                              \
  WEFT_LAUNCHER name##_into(weft_space *weft_on, weft_range weft_k, type weft_a,                 \
                            weft_view weft_result) {                                             \
    return weft_launch_tree(weft_on, name##_weft_kernel(), &weft_a, weft_k, NULL, &weft_result); \
  }

#define WEFT_DEFINE_REDUCE(name, type, a, i, reducer, partial, ...)                        \
  WEFT_FN void name##_weft_body(const type *a, int64_t i, WEFT_VALUE(reducer) * partial);  \
  WEFT_REDUCE_ENTRIES(name, type, reducer)                                                 \
  WEFT_ON_HOST(WEFT_TREE_LAUNCHERS(name, type, WEFT_PATTERN_REDUCE, reducer, __VA_ARGS__)) \
  WEFT_FN void name##_weft_body(WEFT_ARGUMENTS(type, a), WEFT_INDEX(i),                    \
                                WEFT_VALUE(reducer) *const partial)

#define WEFT_DEFINE_SCAN(inclusive, name, type, a, i, reducer, element, prefix, ...)     \
  WEFT_FN void name##_weft_body(const type *a, int64_t i, WEFT_VALUE(reducer) prefix);   \
  WEFT_SCAN_ENTRIES(name, type, reducer, element, inclusive)                             \
  WEFT_ON_HOST(WEFT_TREE_LAUNCHERS(name, type, WEFT_PATTERN_SCAN, reducer, __VA_ARGS__)) \
  WEFT_FN void name##_weft_body(WEFT_ARGUMENTS(type, a), WEFT_INDEX(i),                  \
                                WEFT_UNUSED const WEFT_VALUE(reducer) prefix)

#define WEFT_DEFINE_TEAM(size, name, type, a, team, ...)                                           \
  static_assert((size) >= 0 && (size) <= WEFT_MAX_TEAM_SIZE, "a team has 1 to 1024 members");      \
  WEFT_FN void name##_weft_body(const type *a, weft_team team);                                    \
  WEFT_TEAM_ENTRIES(name, type, size)                                                              \
  WEFT_ON_HOST(WEFT_DESCRIBE(name, type, WEFT_PATTERN_TEAM, (1, size, 0, 0, 0), NULL, __VA_ARGS__) \
                   WEFT_LAUNCHER name(weft_space *weft_on, weft_league weft_k, type weft_a) {      \
                     return weft_launch_teams(weft_on, name##_weft_kernel(), &weft_a, &weft_k);    \
                   })                                                                              \
  WEFT_FN void name##_weft_body(WEFT_ARGUMENTS(type, a), WEFT_UNUSED weft_team team)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
