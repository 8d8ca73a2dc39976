/* Recording a failure for weft_last_error(). */
#ifndef WEFT_CORE_STATUS_H
#define WEFT_CORE_STATUS_H

#include <inttypes.h>
#include <weft/status.h>

#include "core/support.h"

enum { WEFT_MESSAGE_SIZE = 512 };

/* Sets this thread's message to "operation: ...". */
WEFT_COLD __attribute__((format(printf, 2, 3))) void weft_set_error(const char *operation,
                                                                    const char *format, ...);

/* Adds to the end of this thread's message. */
WEFT_COLD __attribute__((format(printf, 1, 2))) void weft_append_error(const char *format, ...);

/* Sets the message and yields `status`. It is a macro so that the compiler sees the status. */
#define WEFT_FAIL(status, ...) (weft_set_error(__VA_ARGS__), (status))
#define WEFT_REFUSE(...) WEFT_FAIL(WEFT_ERROR_ARGUMENT, __VA_ARGS__)

#define WEFT_TRY(call)                                 \
  do {                                                 \
    const weft_status tried = (call);                  \
    if (WEFT_UNLIKELY(tried != WEFT_OK)) return tried; \
  } while (0)

#define WEFT_REQUIRE_POINTER(operation, pointer)                                       \
  do {                                                                                 \
    if (WEFT_UNLIKELY(!(pointer))) return WEFT_REFUSE(operation, #pointer " is NULL"); \
  } while (0)

#endif
