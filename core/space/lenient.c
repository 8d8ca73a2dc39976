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
  if (value[WEFT_KEY_SPACE] != WEFT_SPACE_SERIAL) value[WEFT_KEY_SPACE] = WEFT_SPACE_HOST;
  if (value[WEFT_KEY_MATH] == WEFT_MATH_TENSOR) {
    warn(
        "WEFT_MATH is \"tensor\", but these calls run on the host; \"h100\" and \"a100\" give "
        "tensor cores' bits there");
    value[WEFT_KEY_MATH] = WEFT_MATH_AUTO;
  }
}

/* The settings isa and bind can be well spelt and still ask for more than this machine has. The
   error names only the first such setting, so this resets each to its default alone, and then both
   together. */
static weft_status create_with_less(const weft_settings *settings, weft_space **space) {
  const weft_key demanding[] = {WEFT_KEY_ISA, WEFT_KEY_BIND};
  const weft_settings defaults = weft_settings_defaults();
  weft_settings modest = *settings;
  for (int i = 0; i < WEFT_COUNT_OF(demanding); i++) {
    weft_settings attempt = *settings;
    attempt.value[demanding[i]] = modest.value[demanding[i]] = defaults.value[demanding[i]];
    if (create(&attempt, space) == WEFT_OK) return WEFT_OK;
  }
  return create(&modest, space);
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
  warn(weft_last_error());
  return create_with_less(&read, space);
}
