/** @file
    Allocating and copying views. Every function here is safe from any thread. */
#ifndef WEFT_MEMORY_H
#define WEFT_MEMORY_H

#include <weft/api.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/** Allocates a dense view of zeros, aligned to 64 bytes. Each of the space's threads zeroes a
    consecutive share, so that on a NUMA machine a batch's pages lie near the threads that will use
    them.

    Host spaces allocate WEFT_HOST memory; the CUDA space also allocates WEFT_DEVICE and
    WEFT_PINNED. The label is copied, and may be NULL. On failure `*view` is invalid. */
WEFT_API weft_status weft_view_allocate(weft_space *space, const char *label, weft_dtype dtype,
                                        weft_memory memory, weft_layout layout, int rank,
                                        const int64_t *extents, weft_view *view);

/** Allocates, in `memory`, a dense view with the type and extents of `like`. The dimensions are in
    the same order as those of `like`, from the smallest stride to the largest. The result is always
    a new allocation, and no element is copied. */
WEFT_API weft_status weft_view_mirror(weft_space *space, const char *label, weft_view like,
                                      weft_memory memory, weft_view *view);

/** Frees the whole allocation that starts at view.data. Unless `space` is NULL, first waits for the
    space's work. If that wait gives WEFT_ERROR_NUMERICAL, the allocation is still freed.

    Returns WEFT_ERROR_ARGUMENT if no allocation starts there, or if the allocation is already
    freed. A view that is invalid or has NULL data is ignored, so that a clean-up path need not know
    how far its program got. */
WEFT_API weft_status weft_view_free(weft_space *space, weft_view view);

/** The label of the allocation that starts at view.data, or NULL if no allocation starts there. The
    string lives until the allocation is freed. */
WEFT_API const char *weft_view_label(weft_view view);

/** dst = src, between any two layouts. src is broadcast to dst's extents, so a src of rank 0 fills
    dst. The copy is refused if dst overlaps itself, or overlaps src without being exactly the same
    elements in the same order.

    A conversion to a floating-point type rounds once, to nearest even. A conversion from complex to
    real, or to an integer type that cannot hold every value of src's type, is
    WEFT_ERROR_UNSUPPORTED.

    On the CUDA space the views may be in any memory. The copy is queued if neither view is in
    WEFT_HOST memory. By the time the call returns, a WEFT_HOST src has been read and a WEFT_HOST
    dst has been written; docs/cuda.md says which of those copies wait. */
WEFT_API weft_status weft_deep_copy(weft_space *space, weft_view dst, weft_view src);

#endif
