/** @file
    Linkage of the public functions. Nothing here is for programs. */
#ifndef WEFT_API_H
#define WEFT_API_H

/** @cond */
#ifdef __cplusplus
#define WEFT_LINKAGE extern "C"
#else
#define WEFT_LINKAGE
#endif

#ifdef __GNUC__
#define WEFT_API WEFT_LINKAGE __attribute__((visibility("default")))
#else
#define WEFT_API WEFT_LINKAGE
#endif
/** @endcond */

#endif
