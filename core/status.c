#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <weft/version.h>

static _Thread_local char message[WEFT_MESSAGE_SIZE];

static void append(const char *format, va_list arguments) {
  const size_t used = strlen(message);
  vsnprintf(message + used, sizeof message - used, format, arguments);
}

void weft_set_error(const char *operation, const char *format, ...) {
  snprintf(message, sizeof message, "%s: ", operation);
  va_list arguments;
  va_start(arguments, format);
  append(format, arguments);
  va_end(arguments);
}

void weft_append_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(format, arguments);
  va_end(arguments);
}

const char *weft_last_error(void) { return message; }

const char *weft_status_name(weft_status status) {
  static const char *const names[] = {
      [WEFT_OK] = "WEFT_OK",
      [WEFT_ERROR_ARGUMENT] = "WEFT_ERROR_ARGUMENT",
      [WEFT_ERROR_CONFIG] = "WEFT_ERROR_CONFIG",
      [WEFT_ERROR_UNSUPPORTED] = "WEFT_ERROR_UNSUPPORTED",
      [WEFT_ERROR_MEMORY] = "WEFT_ERROR_MEMORY",
      [WEFT_ERROR_DEVICE] = "WEFT_ERROR_DEVICE",
      [WEFT_ERROR_NUMERICAL] = "WEFT_ERROR_NUMERICAL",
  };
  return (unsigned)status < WEFT_COUNT_OF(names) ? names[status] : "unknown";
}

const char *weft_version(void) { return WEFT_VERSION_TEXT; }
