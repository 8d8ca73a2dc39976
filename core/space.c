#include "core/space.h"

#include <stdio.h>
#include <stdlib.h>
#include <weft/version.h>

#include "core/heap.h"

static const char *kind_name(weft_space_kind kind) {
  return weft_setting_word(WEFT_KEY_SPACE, (int)kind);
}

static const weft_backend *find_backend(weft_space_kind kind) {
  const bool any_host = kind == WEFT_SPACE_HOST || kind == WEFT_SPACE_AUTO;
  const weft_backend *found = NULL;
  for (const weft_backend *const *backend = weft_backends; *backend; backend++) {
    if (any_host ? (*backend)->memory == WEFT_HOST : (*backend)->kind == kind) found = *backend;
  }
  return found;
}

static weft_status read_settings(const char *operation, const char *text, bool use_environment,
                                 weft_settings *settings) {
  char message[WEFT_MESSAGE_SIZE];
  bool given[WEFT_KEY_COUNT] = {false};
  bool good = weft_settings_read_string(settings, text, given, message);
  if (use_environment && settings->value[WEFT_KEY_ENV]) {
    for (int key = 0; good && key < WEFT_KEY_COUNT; key++) {
      good = given[key] || weft_settings_read_variable(settings, (weft_key)key, message);
    }
  }
  return good ? WEFT_OK : WEFT_FAIL(WEFT_ERROR_CONFIG, operation, "%s", message);
}

static weft_status open_space(const char *operation, const char *text, const weft_space *parent,
                              weft_space **result) {
  weft_settings settings = parent ? parent->settings : weft_settings_defaults();
  WEFT_TRY(read_settings(operation, text, !parent, &settings));

  const weft_space_kind kind = (weft_space_kind)settings.value[WEFT_KEY_SPACE];
  const weft_backend *backend = find_backend(kind);
  if (parent && backend != parent->backend) {
    return WEFT_FAIL(WEFT_ERROR_CONFIG, operation,
                     "space is \"%s\", but a derived space shares the queue of its %s parent; "
                     "use weft_space_create",
                     kind_name(kind), weft_space_name(parent));
  }
  if (!backend) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                     "space (WEFT_SPACE) is \"%s\", which this build of Weft lacks; use \"host\"",
                     kind_name(kind));
  }

  weft_space *space = weft_heap_allocate(operation, "a space", 1, sizeof *space);
  if (!space) return WEFT_ERROR_MEMORY;
  *space = (weft_space){.backend = backend, .settings = settings, .references = 1};
  space->settings.value[WEFT_KEY_SPACE] = (int)backend->kind;
  const weft_status status = backend->open(operation, space, parent);
  if (status != WEFT_OK) {
    free(space);
    return status;
  }
  weft_settings_format(&space->settings, space->settings_text);
  if (weft_setting(space, WEFT_KEY_VERBOSE)) {
    fprintf(stderr, "weft: version %s %s\n", weft_version(), space->settings_text);
  }
  *result = space;
  return WEFT_OK;
}

weft_status weft_space_create(const char *settings, weft_space **space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  *space = NULL;
  return open_space(__func__, settings, NULL, space);
}

weft_status weft_space_derive(weft_space *parent, const char *settings, weft_space **space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  *space = NULL;
  WEFT_REQUIRE_POINTER(__func__, parent);
  return open_space(__func__, settings, parent, space);
}

void weft_space_retain(weft_space *space) { atomic_fetch_add(&space->references, 1); }

void weft_space_release(weft_space *space) {
  if (atomic_fetch_sub(&space->references, 1) > 1) return;
  space->backend->close(space);
  free(space);
}

void weft_space_destroy(weft_space *space) {
  if (!space) return;
  space->backend->fence(__func__, space);
  weft_space_release(space);
}

weft_status weft_fence(weft_space *space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  return space->backend->fence(__func__, space);
}

const char *weft_space_name(const weft_space *space) {
  return space ? kind_name(space->backend->kind) : "";
}

const char *weft_space_settings(const weft_space *space) {
  return space ? space->settings_text : "";
}

int weft_space_num_threads(const weft_space *space) {
  return space ? weft_setting(space, WEFT_KEY_NUM_THREADS) : 0;
}

weft_memory weft_space_memory(const weft_space *space) {
  return space ? space->backend->memory : WEFT_HOST;
}

const char *weft_built_space(int index) {
  for (int i = 0; weft_backends[i]; i++) {
    if (i == index) return kind_name(weft_backends[i]->kind);
  }
  return NULL;
}
