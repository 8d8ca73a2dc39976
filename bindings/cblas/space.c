/* The space that the standard names run on. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "bindings/cblas/face.h"
#include "core/space/settings.h"

static weft_space *space;

/* Heap that is held from loading to the first call, so that a space can be made however little is
   left by then. */
static void *held_for_space;

__attribute__((constructor)) static void hold_memory_for_space(void) {
  enum { SPACE_BYTES = 64 << 10 };
  if (!space) held_for_space = malloc(SPACE_BYTES);
}

static void warn(const char *message) {
  fprintf(stderr, "weft: warning: %s; using the default\n", message);
}

static weft_status create(const weft_settings *settings) {
  char text[WEFT_SETTINGS_TEXT_SIZE];
  weft_settings_format(settings, text);
  return weft_space_create(text, &space);
}

static void open_space(void) {
  free(held_for_space);
  held_for_space = NULL;
  const weft_settings defaults = weft_settings_defaults();
  weft_settings settings = defaults;
  for (int key = 0; key < WEFT_KEY_COUNT; key++) {
    char message[WEFT_MESSAGE_SIZE];
    if (!weft_settings_read_variable(&settings, (weft_key)key, message)) warn(message);
  }
  if (settings.value[WEFT_KEY_SPACE] != WEFT_SPACE_SERIAL) {
    settings.value[WEFT_KEY_SPACE] = WEFT_SPACE_HOST;
  }
  if (settings.value[WEFT_KEY_MATH] == WEFT_MATH_TENSOR) {
    warn(
        "WEFT_MATH is \"tensor\", but the standard names run on the host; \"h100\" and \"a100\" "
        "give tensor cores' bits there");
    settings.value[WEFT_KEY_MATH] = defaults.value[WEFT_KEY_MATH];
  }
  settings.value[WEFT_KEY_CHECK_OVERLAP] = 0;

  /* These can be well spelt and still beyond this machine. A space is refused for the first that
     is, so each default is tried alone before both are. */
  const weft_key demanding[] = {WEFT_KEY_ISA, WEFT_KEY_BIND};
  weft_status status = create(&settings);
  if (status == WEFT_ERROR_CONFIG) { /* the string names every key, so only the tool can be bad */
    warn(weft_last_error());
    settings.value[WEFT_KEY_KOKKOS_TOOLS] = 0;
    status = create(&settings);
  }
  if (status != WEFT_ERROR_UNSUPPORTED) return;
  warn(weft_last_error());
  weft_settings modest = settings;
  for (int i = 0; i < WEFT_COUNT_OF(demanding); i++) {
    weft_settings attempt = settings;
    attempt.value[demanding[i]] = modest.value[demanding[i]] = defaults.value[demanding[i]];
    if (create(&attempt) == WEFT_OK) return;
  }
  create(&modest);
}

weft_space *weft_cblas_space(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_space);
  return space;
}

void weft_cblas_report(const char *routine, const char *reason) {
  fprintf(stderr, "weft: error: %s did not run, and its output is unchanged: %s\n", routine,
          space ? reason : "out of memory at the first call");
}
