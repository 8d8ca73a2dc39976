/* Copying elements between strided blocks. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_COPY_H
#define WEFT_BACKENDS_HOST_RUNTIME_COPY_H

#include "core/view/copy_axes.h"

struct weft_host;

/* Three loops, the innermost first, over elements of 1, 2, 4, 8 or 16 bytes. */
void weft_copy_block(char *dst, const char *src, int64_t size, const weft_copy_axis axes[3]);

/* dst = src, for views of the same extents, none of them 0. It uses the host's threads, or only the
   calling thread if `host` is NULL. */
void weft_copy_views(const struct weft_host *host, const weft_view *dst, const weft_view *src);

#endif
