/** @file
    The kernel language: write a kernel once, in a header, and run it on every space.
    docs/kernels.md is the guide.

    Each macro that defines a kernel is followed by the kernel's body, and defines a launch function
    with the kernel's name. The comment on each macro shows the macro's arguments, the launch
    function, and the serial loop that a launch is equal to. Unlike in that loop, iterations may run
    in any order and at the same time, in vector lanes too.

    A launch copies its arguments. The body sees the copy as `const type *a`, and its indices as
    int64_t.

    A launch is safe from any thread. On a host space the kernel has finished when the launch
    returns; on CUDA the kernel is queued. After either of these errors, nothing has run:
    - WEFT_ERROR_ARGUMENT: a bad range, league, result or declared view.
    - WEFT_ERROR_UNSUPPORTED: the space is CUDA, and weft_add_kernels() did not compile the
      kernel. */
#ifndef WEFT_KERNEL_H
#define WEFT_KERNEL_H

#include <weft/kernel/atomic.h>
#include <weft/kernel/blas.h>
#include <weft/kernel/complex_trigonometry.h>
#include <weft/kernel/detail/define.h>
#include <weft/kernel/half.h>
#include <weft/kernel/minmax.h>
#include <weft/kernel/packed.h>
#include <weft/kernel/reducer.h>
#include <weft/kernel/team.h>
#include <weft/kernel/warp.h>
#include <weft/weft.h>

/** Defines a loop over a range.

        WEFT_FOR(name, type, a, i) body
        weft_status name(weft_space *, weft_range range, type arguments);

        for (i in range) body */
#define WEFT_FOR(...) WEFT_DEFINE_FOR(__VA_ARGS__, WEFT_LAST_VIEW)

/** @{ Defines a loop over two or three ranges.

        WEFT_FOR_2D(name, type, a, i, j) body
        WEFT_FOR_3D(name, type, a, i, j, k) body
        weft_status name(weft_space *, weft_range for_i, weft_range for_j, ..., type arguments);

        for (i in for_i) for (j in for_j) ... body

    Neighbouring values of the last index go to neighbouring lanes, so use the last index for the
    dimension with stride 1. */
#define WEFT_FOR_2D(...) WEFT_DEFINE_FOR_2D(__VA_ARGS__, WEFT_LAST_VIEW)
#define WEFT_FOR_3D(...) WEFT_DEFINE_FOR_3D(__VA_ARGS__, WEFT_LAST_VIEW)
/** @} */

/** Defines a reduction over a range.

        WEFT_REDUCE(name, type, a, i, reducer, partial) body
        weft_status name(weft_space *, weft_range range, type arguments, value *result);
        weft_status name_into(weft_space *, weft_range range, type arguments, weft_view result);

        partial = result; *partial = identity; for (i in range) body

    The body runs once for each index, and joins that index's element to `*partial`. `value` is the
    reducer's value type: see <weft/kernel/reducer.h>.

    `name` waits, and writes the result to host memory. `name_into` is queued, and writes the result
    to a view that has one element of the value's type. If the value is a struct, the view is a
    dense vector with the struct's size in bytes. */
#define WEFT_REDUCE(...) WEFT_DEFINE_REDUCE(__VA_ARGS__, WEFT_LAST_VIEW)

/** @{ Defines a scan over a range.

        WEFT_INCLUSIVE_SCAN(name, type, a, i, reducer, element, prefix) body
        prefix = identity; for (i in range) { prefix = join(prefix, element(a, i)); body }

        WEFT_EXCLUSIVE_SCAN(name, type, a, i, reducer, element, prefix) body
        prefix = identity; for (i in range) { body; prefix = join(prefix, element(a, i)); }

    The launch functions are those of WEFT_REDUCE, and their result is the total. If you do not need
    the total, pass NULL to `name` or weft_none() to `name_into`.

    `element` is a WEFT_FN of the form `value element(const type *, int64_t)`. It may be called
    twice for an index, but always before that index's body, so a scan may overwrite its input. */
#define WEFT_INCLUSIVE_SCAN(...) WEFT_DEFINE_SCAN(true, __VA_ARGS__, WEFT_LAST_VIEW)
#define WEFT_EXCLUSIVE_SCAN(...) WEFT_DEFINE_SCAN(false, __VA_ARGS__, WEFT_LAST_VIEW)
/** @} */

/** @{ Defines a kernel that runs on a league of teams.

        WEFT_TEAM(name, type, a, team) body
        WEFT_TEAM_OF(size, name, type, a, team) body
        weft_status name(weft_space *, weft_league league, type arguments);

        for (each team) for (each member, together) body

    <weft/kernel/team.h> has the calls that members make together. WEFT_TEAM_OF declares the only
    team size at which the kernel is correct: WEFT_AUTO_TEAM_SIZE then means that size, and a launch
    with any other size is refused. */
#define WEFT_TEAM(...) WEFT_DEFINE_TEAM(0, __VA_ARGS__, WEFT_LAST_VIEW)
#define WEFT_TEAM_OF(...) WEFT_DEFINE_TEAM(__VA_ARGS__, WEFT_LAST_VIEW)
/** @} */

/** Declares that `member` of a kernel's argument struct is a view of this type and rank. Any macro
    that defines a kernel may end with a list of WEFT_VIEW declarations. A launch then refuses a
    declared view that is invalid, is conjugated, is in memory that the space cannot reach, or has
    another type or rank. */
#define WEFT_VIEW(member, dtype, rank) \
  { #member, WEFT_OFFSET_OF_VIEW(member), dtype, rank }

#endif
