/* Opening a host space whatever the environment holds. */
#include <stdio.h>

#include "core/space/space.h"

static void warn(const char *message) {
  fprintf(stderr, "weft: warning: %s; using the default\n", message);
}

/* The string names every key, so the environment is not read again. */
static weft_status create(const weft_settings *settings, weft_space **space) {
  char text[WEFT_SETTINGS_TEXT_SIZE];
  weft_settings_format(settings, text);
  return weft_space_create(text, space);
}

static void read_environment(const bool *given, weft_settings *settings) {
  int *value = settings->value;
  for (int key = 0; key < WEFT_KEY_COUNT && value[WEFT_KEY_ENV]; key++) {
    char message[WEFT_MESSAGE_SIZE];
    if (!given[key] && !weft_settings_read_variable(settings, (weft_key)key, message))
      warn(message);
  }
  if (value[WEFT_KEY_SPACE] != WEFT_SPACE_SERIAL &&
      (value[WEFT_KEY_SPACE] != WEFT_SPACE_OPENMP || !given[WEFT_KEY_SPACE]))
    value[WEFT_KEY_SPACE] = WEFT_SPACE_HOST;
  if (value[WEFT_KEY_MATH] == WEFT_MATH_TENSOR) {
    warn(
        "WEFT_MATH is \"tensor\", but these calls run on the host; \"h100\" and \"a100\" give "
        "tensor cores' bits there");
    value[WEFT_KEY_MATH] = WEFT_MATH_AUTO;
  }
}

/* isa and bind can be well spelt and still ask for more than this machine has. An error names only
   the first such setting, so this tries each alone, and resets variables that fail. */
static void forgive_demands(const bool *given, weft_settings *settings) {
  const weft_key demanding[] = {WEFT_KEY_ISA, WEFT_KEY_BIND};
  for (int i = 0; i < WEFT_COUNT_OF(demanding); i++) {
    const weft_key key = demanding[i];
    weft_settings alone = weft_settings_defaults();
    const int initial = alone.value[key];
    alone.value[WEFT_KEY_ENV] = 0;
    alone.value[key] = settings->value[key];
    weft_space *trial = NULL;
    if (!given[key] && create(&alone, &trial) == WEFT_ERROR_UNSUPPORTED) {
      warn(weft_last_error());
      settings->value[key] = initial;
    }
    weft_space_destroy(trial);
  }
}

weft_status weft_space_create_lenient(const char *settings, weft_space **space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  *space = NULL;
  weft_settings read = weft_settings_defaults();
  bool given[WEFT_KEY_COUNT] = {false};
  char message[WEFT_MESSAGE_SIZE];
  if (!weft_settings_read_string(&read, settings, given, message))
    return WEFT_FAIL(WEFT_ERROR_CONFIG, __func__, "%s", message);
  if (read.value[WEFT_KEY_SPACE] == WEFT_SPACE_CUDA ||
      read.value[WEFT_KEY_MATH] == WEFT_MATH_TENSOR) {
    return WEFT_FAIL(
        WEFT_ERROR_CONFIG, __func__,
        "the settings need a GPU, but this call makes a host space; use weft_space_create");
  }
  read_environment(given, &read);
  weft_status status = create(&read, space);
  if (status == WEFT_ERROR_CONFIG) { /* only KOKKOS_TOOLS_LIBS can still be at fault */
    warn(weft_last_error());
    read.value[WEFT_KEY_KOKKOS_TOOLS] = 0;
    status = create(&read, space);
  }
  if (status != WEFT_ERROR_UNSUPPORTED) return status;
  forgive_demands(given, &read);
  return create(&read, space);
}
