/** @file
    How calls fail.

    Every check comes before the first write, so a failed call has left its operands as they were,
    unless its status is WEFT_ERROR_DEVICE or WEFT_ERROR_NUMERICAL. The library never aborts. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

#include <weft/api.h>

/** Success, or the kind of failure. weft_last_error() gives the details. */
typedef enum weft_status {
  WEFT_OK = 0,                /**< success */
  WEFT_ERROR_ARGUMENT = 1,    /**< an argument is wrong, and every space would refuse it */
  WEFT_ERROR_CONFIG = 2,      /**< a settings string or a WEFT_ variable cannot be read */
  WEFT_ERROR_UNSUPPORTED = 3, /**< a valid request that this build or machine cannot honour */
  WEFT_ERROR_MEMORY = 4,      /**< an allocation failed */
  WEFT_ERROR_DEVICE = 5,      /**< a device, its driver or a running kernel reported a fault */
  WEFT_ERROR_NUMERICAL = 6    /**< a solver met a bad matrix, and computed the others */
} weft_status;

/** The message of this thread's most recent failure. The message names the operation, the argument,
    the argument's value and a remedy. It is never NULL, and is "" before any failure. The text
    stays valid until the thread's next failure. */
WEFT_API const char *weft_last_error(void);

/** The enumerator's name, such as "WEFT_ERROR_ARGUMENT". Never NULL. */
WEFT_API const char *weft_status_name(weft_status status);

#endif
