/* Linkage of the public functions. */
#ifndef WEFT_API_H
#define WEFT_API_H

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

#endif
