/* The kernel language: write a kernel once, in a header, and run it on every space.
   docs/kernels.md is the guide.

   Each macro below is followed by the kernel's body, and defines a function with the kernel's name
   that launches it. The body sees the launch's arguments as `const type *a`, and its indices as
   int64_t. The arguments are copied, and the comment on each macro shows the serial loop that a
   launch is equal to. Iterations may run in any order and at once, in vector lanes too.

   A launch is safe from any thread. On a host space it has finished when it returns; on CUDA it is
   queued. It returns WEFT_ERROR_ARGUMENT, and runs nothing, for a bad range, league, result or
   declared view, and WEFT_ERROR_UNSUPPORTED on CUDA if weft_add_kernels() did not compile it. */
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

/* WEFT_FOR(name, type, a, i)
   weft_status name(weft_space *, weft_range range, type arguments);
     for (i in range) body */
#define WEFT_FOR(...) WEFT_DEFINE_FOR(__VA_ARGS__, WEFT_LAST_VIEW)

/* WEFT_FOR_2D(name, type, a, i, j) and WEFT_FOR_3D(name, type, a, i, j, k)
   weft_status name(weft_space *, weft_range for_i, weft_range for_j, ..., type arguments);
     for (i in for_i) for (j in for_j) ... body
   Neighbours in the last index go to neighbouring lanes, so let it be the one with stride 1. */
#define WEFT_FOR_2D(...) WEFT_DEFINE_FOR_2D(__VA_ARGS__, WEFT_LAST_VIEW)
#define WEFT_FOR_3D(...) WEFT_DEFINE_FOR_3D(__VA_ARGS__, WEFT_LAST_VIEW)

/* WEFT_REDUCE(name, type, a, i, reducer, partial)
   weft_status name(weft_space *, weft_range range, type arguments, value *result);
   weft_status name_into(weft_space *, weft_range range, type arguments, weft_view result);
     partial = result; *partial = identity; for (i in range) body
   The body, which runs once for each index, joins its element to *partial. The first form waits for
   a result in host memory. The second is queued, and takes a view of one element of the value's
   type, or for a struct a dense vector of its size in bytes. */
#define WEFT_REDUCE(...) WEFT_DEFINE_REDUCE(__VA_ARGS__, WEFT_LAST_VIEW)

/* WEFT_INCLUSIVE_SCAN(name, type, a, i, reducer, element, prefix), and WEFT_EXCLUSIVE_SCAN
   The launches are those of a reduction. They give the total. To leave it out, pass NULL to the
   first form or weft_none() to the second. prefix = identity; for (i in range) { prefix =
   join(prefix, element(a, i)); body }   inclusive prefix = identity; for (i in range) { body;
   prefix = join(prefix, element(a, i)); }  exclusive `value element(const type *, int64_t)` is a
   WEFT_FN. It may be called twice for an index, always before that index's body, so a scan can be
   in place. */
#define WEFT_INCLUSIVE_SCAN(...) WEFT_DEFINE_SCAN(true, __VA_ARGS__, WEFT_LAST_VIEW)
#define WEFT_EXCLUSIVE_SCAN(...) WEFT_DEFINE_SCAN(false, __VA_ARGS__, WEFT_LAST_VIEW)

/* WEFT_TEAM(name, type, a, team) and WEFT_TEAM_OF(size, name, type, a, team)
   weft_status name(weft_space *, weft_league league, type arguments);
     for (each team) for (each member, together) body
   See <weft/kernel/team.h>. The second form declares the one team size at which the kernel is
   right: WEFT_AUTO_TEAM_SIZE then means that size, and any other is refused. */
#define WEFT_TEAM(...) WEFT_DEFINE_TEAM(0, __VA_ARGS__, WEFT_LAST_VIEW)
#define WEFT_TEAM_OF(...) WEFT_DEFINE_TEAM(__VA_ARGS__, WEFT_LAST_VIEW)

/* Any of those may end with a list of these, to declare the views among its arguments. A launch
   then refuses one that is invalid, conjugated, out of the space's reach, or of another type or
   rank. */
#define WEFT_VIEW(member, dtype, rank) \
  { #member, WEFT_OFFSET_OF_VIEW(member), dtype, rank }

#endif
