/* How calls fail. Every check comes before the first write, so a call that returns anything but
   WEFT_OK or WEFT_ERROR_DEVICE has left its operands as they were. The library never aborts. */
#ifndef WEFT_STATUS_H
#define WEFT_STATUS_H

#include <weft/api.h>

typedef enum weft_status {
  WEFT_OK = 0,
  WEFT_ERROR_ARGUMENT = 1,    /* an argument is wrong, on any space */
  WEFT_ERROR_CONFIG = 2,      /* a settings string or a WEFT_ variable cannot be read */
  WEFT_ERROR_UNSUPPORTED = 3, /* a valid request that this build or machine cannot honour */
  WEFT_ERROR_MEMORY = 4,      /* an allocation failed */
  WEFT_ERROR_DEVICE = 5       /* a device, its driver or a running kernel reported a fault */
} weft_status;

/* Why this thread's last failed call failed: the operation, the argument, its value and a remedy.
   Never NULL; "" before any failure. The text stands until the thread's next failure. */
WEFT_API const char *weft_last_error(void);

/* The enumerator's name, such as "WEFT_ERROR_ARGUMENT". Never NULL. */
WEFT_API const char *weft_status_name(weft_status status);

#endif
