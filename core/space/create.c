/* Opening a space: from settings, on a stream, or from another space. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/version.h>

#include "core/heap.h"
#include "core/profiling/watch.h"

static const weft_backend *find_backend(weft_space_kind kind) {
  const bool any_host = kind == WEFT_SPACE_HOST || kind == WEFT_SPACE_AUTO;
  const weft_backend *found = NULL;
  for (const weft_backend *const *backend = weft_backends; *backend; backend++) {
    if (any_host ? (*backend)->memory == WEFT_HOST : (*backend)->kind == kind) found = *backend;
  }
  return found;
}

WEFT_INLINE weft_status lack_backend(const char *operation, weft_space_kind kind) {
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                   "space (WEFT_SPACE) is \"%s\", which this build of Weft lacks; use \"host\"",
                   weft_space_kind_name(kind));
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

static weft_status open_backend(const char *operation, const weft_backend *backend,
                                const weft_settings *settings, const weft_origin *origin,
                                weft_space **result) {
  const int *value = settings->value;
  if (value[WEFT_KEY_REPRODUCIBLE] && value[WEFT_KEY_MATH] == WEFT_MATH_TENSOR) {
    return WEFT_FAIL(
        WEFT_ERROR_CONFIG, operation,
        "reproducible (WEFT_REPRODUCIBLE) is 1 and math (WEFT_MATH) is \"tensor\", whose "
        "bits differ between GPUs; use math auto, float, h100 or a100");
  }
  weft_space *space = weft_heap_allocate(operation, "a space", 1, sizeof *space);
  if (!space) return WEFT_ERROR_MEMORY;
  *space = (weft_space){.backend = backend, .settings = *settings, .references = 1};
  space->settings.value[WEFT_KEY_SPACE] = (int)backend->kind;
  weft_status status = weft_find_watchers(operation, space);
  if (status == WEFT_OK) status = backend->open(operation, space, origin);
  if (status != WEFT_OK) {
    free(space);
    return status;
  }
  space->direct.has_plain_policy = value[WEFT_KEY_PRECISION] == WEFT_PRECISION_FULL &&
                                   value[WEFT_KEY_MATH] != WEFT_MATH_TENSOR &&
                                   !space->abilities.tensor_formats;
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
  weft_settings read = weft_settings_defaults();
  WEFT_TRY(read_settings(__func__, settings, true, &read));
  const weft_space_kind kind = (weft_space_kind)read.value[WEFT_KEY_SPACE];
  const weft_backend *device = find_backend(WEFT_SPACE_CUDA), *backend = find_backend(kind);
  if (kind == WEFT_SPACE_AUTO && device) {
    const weft_status status = open_backend(__func__, device, &read, &(weft_origin){0}, space);
    if (status == WEFT_OK || status == WEFT_ERROR_CONFIG) return status;
    if (read.value[WEFT_KEY_VERBOSE]) fprintf(stderr, "weft: no GPU: %s\n", weft_last_error());
  }
  if (!backend) return lack_backend(__func__, kind);
  return open_backend(__func__, backend, &read, &(weft_origin){0}, space);
}

weft_status weft_space_create_on_stream(const char *settings, void *stream, weft_space **space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  *space = NULL;
  /* This call always makes a CUDA space. So WEFT_SPACE is checked only for its spelling, and only
     the settings string can name a wrong space. */
  weft_settings read = weft_settings_defaults(), in_string = read;
  in_string.value[WEFT_KEY_SPACE] = WEFT_SPACE_CUDA;
  WEFT_TRY(read_settings(__func__, settings, true, &read));
  WEFT_TRY(read_settings(__func__, settings, false, &in_string));
  const weft_space_kind kind = (weft_space_kind)in_string.value[WEFT_KEY_SPACE];
  if (kind != WEFT_SPACE_CUDA && kind != WEFT_SPACE_AUTO) {
    return WEFT_FAIL(WEFT_ERROR_CONFIG, __func__, "space is \"%s\", but only \"cuda\" has a stream",
                     weft_space_kind_name(kind));
  }
  const weft_backend *backend = find_backend(WEFT_SPACE_CUDA);
  if (!backend) return lack_backend(__func__, WEFT_SPACE_CUDA);
  return open_backend(__func__, backend, &read, &(weft_origin){.on_stream = true, .stream = stream},
                      space);
}

weft_status weft_space_derive(weft_space *parent, const char *settings, weft_space **space) {
  WEFT_REQUIRE_POINTER(__func__, space);
  *space = NULL;
  WEFT_REQUIRE_POINTER(__func__, parent);
  weft_settings read = parent->settings;
  WEFT_TRY(read_settings(__func__, settings, false, &read));
  const weft_space_kind kind = (weft_space_kind)read.value[WEFT_KEY_SPACE];
  const weft_backend *named = kind == WEFT_SPACE_AUTO ? parent->backend : find_backend(kind);
  if (!named || named != parent->backend) {
    return WEFT_FAIL(WEFT_ERROR_CONFIG, __func__,
                     "space is \"%s\", but a derived space shares the queue of its %s parent; "
                     "use weft_space_create",
                     weft_space_kind_name(kind), weft_space_name(parent));
  }
  return open_backend(__func__, parent->backend, &read, &(weft_origin){.parent = parent}, space);
}

/* Deals the parent's threads to the parts by weight, giving each part at least one thread. */
static weft_status open_parts(const char *operation, weft_space *parent, int count,
                              const int *weights, int64_t total_weight, weft_space **parts) {
  const int threads = weft_space_num_threads(parent);
  const int64_t spare = max_i64(threads - count, 0);
  int64_t weight_before = 0, first = 0;
  for (int p = 0; p < count; p++) {
    weight_before += weights ? weights[p] : 1;
    const int64_t wanted_end = (threads * weight_before + total_weight / 2) / total_weight;
    const int64_t end = min_i64(max_i64(wanted_end, first + 1), p + 1 + spare);
    weft_settings settings = parent->settings;
    settings.value[WEFT_KEY_NUM_THREADS] = (int)(end - first);
    const weft_origin origin = {.parent = parent, .is_part = true, .first_thread = (int)first};
    WEFT_TRY(open_backend(operation, parent->backend, &settings, &origin, &parts[p]));
    first = end;
  }
  return WEFT_OK;
}

weft_status weft_space_split(weft_space *parent, int count, const int *weights,
                             weft_space **parts) {
  WEFT_REQUIRE_POINTER(__func__, parts);
  if (count < 1 || count > WEFT_MOST_THREADS) {
    return WEFT_REFUSE(__func__, "count is %d; use 1 to %d", count, WEFT_MOST_THREADS);
  }
  for (int p = 0; p < count; p++) parts[p] = NULL;
  WEFT_REQUIRE_POINTER(__func__, parent);
  int64_t total_weight = 0;
  for (int p = 0; p < count; p++) {
    if (weights && weights[p] < 1) {
      return WEFT_REFUSE(__func__, "weights[%d] is %d; use 1 or more", p, weights[p]);
    }
    total_weight += weights ? weights[p] : 1;
  }
  WEFT_TRY(parent->backend->fence(__func__, parent));
  const weft_status status = open_parts(__func__, parent, count, weights, total_weight, parts);
  for (int p = 0; status != WEFT_OK && p < count && parts[p]; p++) {
    weft_space_release(parts[p]);
    parts[p] = NULL;
  }
  return status;
}
