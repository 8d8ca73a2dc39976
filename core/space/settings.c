#include "core/space/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/launch.h>

enum { MOST_WORDS = 8, MOST_SPELLINGS = 5, LONGEST_QUOTE = 80 };

#define OFF "off", "false", "no"
#define ON "on", "true", "yes"

typedef struct {
  const char *name, *variable;
  /* words[v] are the spellings of value v, the usual one first. */
  const char *words[MOST_WORDS][MOST_SPELLINGS];
  int most;      /* if not 0, the numbers from 1 to this are values too */
  int from_zero; /* 1 if the numbers start from 0 instead, and so are stored one higher */
  int initial;
} setting;

static const setting table[WEFT_KEY_COUNT] = {
    [WEFT_KEY_SPACE] = {"space", "WEFT_SPACE",
                        .words = {{"host"}, {"serial"}, {"openmp", "omp"}, {"cuda"}, {"auto"}}},
    [WEFT_KEY_NUM_THREADS] = {"num_threads",
                              "WEFT_NUM_THREADS",
                              {{"auto", "0"}},
                              .most = WEFT_MOST_THREADS},
    [WEFT_KEY_BIND] = {"bind", "WEFT_BIND",
                       .words = {{"none", "0", OFF}, {"close", "1", ON}, {"spread"}}},
    [WEFT_KEY_DEVICE_ID] =
        {"device_id", "WEFT_DEVICE_ID", {{"auto"}}, .most = 1023, .from_zero = 1},
    [WEFT_KEY_ISA] =
        {"isa", "WEFT_ISA",
         .words = {{"auto"}, {"generic"}, {"avx2"}, {"avx512", "avx-512", "avx512f"}, {"neon"}}},
    [WEFT_KEY_PRECISION] = {"precision", "WEFT_PRECISION",
                            .words = {{"full", "f32", "fp32"},
                                      {"tf32"},
                                      {"bf16", "bfloat16"},
                                      {"f16", "fp16", "half", "float16"}}},
    [WEFT_KEY_MATH] = {"math", "WEFT_MATH",
                       .words = {{"auto"}, {"float"}, {"tensor"}, {"h100", "h200"}, {"a100"}}},
    [WEFT_KEY_REPRODUCIBLE] = {"reproducible", "WEFT_REPRODUCIBLE",
                               .words = {{"0", OFF}, {"1", ON}}},
    [WEFT_KEY_VERBOSE] = {"verbose", "WEFT_VERBOSE", .words = {{"0", OFF}, {"1", ON}, {"2"}}},
    [WEFT_KEY_KOKKOS_TOOLS] = {"kokkos_tools", "WEFT_KOKKOS_TOOLS",
                               .words = {{"0", OFF}, {"1", ON}}, .initial = 1},
    [WEFT_KEY_PERF_MAP] = {"perf_map", "WEFT_PERF_MAP", .words = {{"0", OFF}, {"1", ON}}},
    [WEFT_KEY_CHECK_OVERLAP] = {"check_overlap", "WEFT_CHECK_OVERLAP",
                                .words = {{"0", OFF}, {"1", ON}}, .initial = 1},
    [WEFT_KEY_GEMM_GENERATE] = {"gemm_generate", "WEFT_GEMM_GENERATE",
                                .words = {{"auto"}, {"0", OFF}, {"1", ON}}},
    [WEFT_KEY_GEMM_RACE] = {"gemm_race", "WEFT_GEMM_RACE", .words = {{"0", OFF}, {"1", ON}},
                            .initial = 1},
    [WEFT_KEY_GEMM_PATH] = {"gemm_path", "WEFT_GEMM_PATH",
                            .words = {{"auto"},
                                      {"registers"},
                                      {"direct"},
                                      {"packed"},
                                      {"interleaved"},
                                      {"blocked"},
                                      {"tiny"},
                                      {"tiled"}}},
    [WEFT_KEY_GEMM_BLOCK] = {"gemm_block", "WEFT_GEMM_BLOCK", {{"auto", "0"}}, .most = 1000000},
    [WEFT_KEY_GEMM_PREFETCH] = {"gemm_prefetch", "WEFT_GEMM_PREFETCH",
                                .words = {{"auto"}, {"0", OFF}, {"1", ON}}},
    [WEFT_KEY_GEMM_SHARED] = {"gemm_shared", "WEFT_GEMM_SHARED", {{"auto", "0"}}, .most = 128},
    [WEFT_KEY_GEMM_CUBLAS] = {"gemm_cublas",
                              "WEFT_GEMM_CUBLAS",
                              {{"auto"}, {OFF}, {ON}},
                              .most = 1000000,
                              .from_zero = 1},
    [WEFT_KEY_THREAD_GRAIN] = {"thread_grain",
                               "WEFT_THREAD_GRAIN",
                               {{"auto", "0"}},
                               .most = 1000000000},
    [WEFT_KEY_TEAM_SIZE] = {"team_size",
                            "WEFT_TEAM_SIZE",
                            {{"auto", "0"}},
                            .most = WEFT_MAX_TEAM_SIZE},
    [WEFT_KEY_TEAM_STACK] = {"team_stack", "WEFT_TEAM_STACK", {{"auto", "0"}}, .most = 65536},
    [WEFT_KEY_ENV] = {"env", NULL, {{"0", OFF}, {"1", ON}}, .initial = 1},
};

/* A piece of a longer string. Nothing here uses <ctype.h>, which follows the locale. */
typedef struct {
  const char *begin, *end;
} piece;

static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

static piece trimmed(const char *begin, const char *end) {
  while (begin < end && is_blank(*begin)) begin++;
  while (begin < end && is_blank(end[-1])) end--;
  return (piece){begin, end};
}

static int quoted_length(piece text) { return (int)min_i64(text.end - text.begin, LONGEST_QUOTE); }

static bool spells(piece text, const char *word) {
  if (!word || (size_t)(text.end - text.begin) != strlen(word)) return false;
  for (const char *c = text.begin; c < text.end; c++, word++) {
    if ((*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c) != *word) return false;
  }
  return true;
}

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size,
                                                         const char *format, ...) {
  const size_t used = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, size - used, format, arguments);
  va_end(arguments);
}

/* The value that `text` spells, or -1. */
static int parse_value(const setting *entry, piece text) {
  for (int value = 0; value < MOST_WORDS; value++) {
    for (int s = 0; s < MOST_SPELLINGS; s++) {
      if (spells(text, entry->words[value][s])) return value;
    }
  }
  int64_t number = 0;
  const char *digits = text.begin + (*text.begin == '+');
  for (const char *c = digits; c < text.end; c++) {
    if (*c < '0' || *c > '9') return -1;
    number = number * 10 + (*c - '0');
    if (number > entry->most) return -1;
  }
  number += entry->from_zero;
  return number > 0 && digits < text.end ? (int)number : -1;
}

static bool assign(weft_settings *settings, weft_key key, const char *source, piece text,
                   char *message) {
  const setting *entry = &table[key];
  const int value = parse_value(entry, text);
  if (value >= 0) {
    settings->value[key] = value;
    return true;
  }
  snprintf(message, WEFT_MESSAGE_SIZE, "%s is \"%.*s\"; the choices are", source,
           quoted_length(text), text.begin);
  for (int v = 0; v < MOST_WORDS && entry->words[v][0]; v++) {
    append(message, WEFT_MESSAGE_SIZE, "%s %s", v ? "," : "", entry->words[v][0]);
  }
  if (entry->most) {
    append(message, WEFT_MESSAGE_SIZE, ", or a whole number from %d to %d", 1 - entry->from_zero,
           entry->most);
  }
  return false;
}

/* The key that `name` spells, or -1 with a message. */
static int parse_key(piece name, char *message) {
  for (int key = 0; key < WEFT_KEY_COUNT; key++) {
    if (spells(name, table[key].name)) return key;
  }
  snprintf(message, WEFT_MESSAGE_SIZE,
           "\"%.*s\" is not a setting; write key=value, with commas between, and a key from",
           quoted_length(name), name.begin);
  for (int key = 0; key < WEFT_KEY_COUNT; key++) {
    append(message, WEFT_MESSAGE_SIZE, "%s %s", key ? "," : "", table[key].name);
  }
  return -1;
}

static bool read_item(weft_settings *settings, piece item, bool first, bool *given, char *message) {
  const char *equals = memchr(item.begin, '=', (size_t)(item.end - item.begin));
  int key = WEFT_KEY_SPACE;
  piece value = item;
  if (equals) {
    key = parse_key(trimmed(item.begin, equals), message);
    if (key < 0) return false;
    value = trimmed(equals + 1, item.end);
  } else if (!first || parse_key(item, message) >= 0) {
    snprintf(
        message, WEFT_MESSAGE_SIZE,
        "\"%.*s\" has no value; write key=value (only the first word may be a bare space name)",
        quoted_length(item), item.begin);
    return false;
  }
  if (value.begin == value.end) return true;
  given[key] = true;
  return assign(settings, (weft_key)key, table[key].name, value, message);
}

weft_settings weft_settings_defaults(void) {
  weft_settings settings;
  for (int key = 0; key < WEFT_KEY_COUNT; key++) settings.value[key] = table[key].initial;
  return settings;
}

bool weft_settings_read_string(weft_settings *settings, const char *text,
                               bool given[WEFT_KEY_COUNT], char message[WEFT_MESSAGE_SIZE]) {
  bool first = true;
  while (text && *text) {
    const char *end = text + strcspn(text, ",");
    const piece item = trimmed(text, end);
    if (item.begin < item.end) {
      if (!read_item(settings, item, first, given, message)) return false;
      first = false;
    }
    text = end + (*end == ',');
  }
  return true;
}

bool weft_settings_read_variable(weft_settings *settings, weft_key key,
                                 char message[WEFT_MESSAGE_SIZE]) {
  const char *text = table[key].variable ? getenv(table[key].variable) : NULL;
  if (!text) return true;
  const piece value = trimmed(text, text + strlen(text));
  return value.begin == value.end || assign(settings, key, table[key].variable, value, message);
}

void weft_settings_format(const weft_settings *settings, char text[WEFT_SETTINGS_TEXT_SIZE]) {
  text[0] = '\0';
  for (int key = 0; key < WEFT_KEY_COUNT; key++) {
    const int value = settings->value[key];
    append(text, WEFT_SETTINGS_TEXT_SIZE, "%s%s=", key ? "," : "", table[key].name);
    if (table[key].most && value > 0) {
      append(text, WEFT_SETTINGS_TEXT_SIZE, "%d", value - table[key].from_zero);
    } else {
      append(text, WEFT_SETTINGS_TEXT_SIZE, "%s", table[key].words[value][0]);
    }
  }
}

const char *weft_setting_word(weft_key key, int value) { return table[key].words[value][0]; }

const char *weft_key_name(weft_key key) { return table[key].name; }
const char *weft_key_variable(weft_key key) { return table[key].variable; }
