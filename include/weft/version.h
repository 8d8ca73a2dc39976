/** @file
    The version of these headers, and of the library that was loaded. */
#ifndef WEFT_VERSION_H
#define WEFT_VERSION_H

#include <weft/api.h>

/** @{ The version of these headers. */
#define WEFT_VERSION_MAJOR 1
#define WEFT_VERSION_MINOR 0
#define WEFT_VERSION_PATCH 0
/** @} */

/** The version of the library that was loaded, as "major.minor.patch". */
WEFT_API const char *weft_version(void);

#endif
