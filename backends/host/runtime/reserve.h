/* Workspace of last resort, for the calls that the standard BLAS names become. Those have no way to
   report a lack of memory, so they must not fail for it. The reserve is part of the library's image
   and takes no memory until it is used. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_RESERVE_H
#define WEFT_BACKENDS_HOST_RUNTIME_RESERVE_H

#include <stdint.h>

/* Returns the reserve, aligned to a cache line, or NULL if `bytes` is more than it holds. Other
   callers block until it is given back, so its holder must not ask again, nor run a program's own
   code. */
char *weft_reserve_take(int64_t bytes);
void weft_reserve_give_back(void);

#endif
