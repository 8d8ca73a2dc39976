/* The serial space: the host back end on the calling thread alone. */
#include "backends/host/runtime/host.h"

static weft_status open_serial(const char *operation, weft_space *space,
                               const weft_origin *origin) {
  space->settings.value[WEFT_KEY_NUM_THREADS] = 1;
  space->settings.value[WEFT_KEY_BIND] = WEFT_BIND_NONE;
  return weft_host_open(operation, space, origin, NULL);
}

const weft_backend weft_serial_backend = WEFT_HOST_BACKEND(WEFT_SPACE_SERIAL, open_serial);
