/* The settings table, and reading it from a string and the environment. settings.c calls nothing in
   the library's other files, because weft-info compiles it too. */
#ifndef WEFT_CORE_SPACE_SETTINGS_H
#define WEFT_CORE_SPACE_SETTINGS_H

#include "core/status.h"

typedef enum {
  WEFT_SPACE_HOST,
  WEFT_SPACE_SERIAL,
  WEFT_SPACE_OPENMP,
  WEFT_SPACE_CUDA,
  WEFT_SPACE_AUTO
} weft_space_kind;

typedef enum { WEFT_BIND_NONE, WEFT_BIND_CLOSE, WEFT_BIND_SPREAD } weft_bind;

typedef enum {
  WEFT_ISA_AUTO,
  WEFT_ISA_GENERIC,
  WEFT_ISA_AVX2,
  WEFT_ISA_AVX512,
  WEFT_ISA_NEON,
  WEFT_ISA_COUNT
} weft_isa;

typedef enum {
  WEFT_PATH_AUTO,
  WEFT_PATH_REGISTERS,
  WEFT_PATH_DIRECT,
  WEFT_PATH_PACKED,
  WEFT_PATH_INTERLEAVED,
  WEFT_PATH_BLOCKED,
  WEFT_PATH_TINY, /* TINY and TILED are only for a GPU */
  WEFT_PATH_TILED
} weft_gemm_path;

typedef enum {
  WEFT_PRECISION_FULL,
  WEFT_PRECISION_TF32,
  WEFT_PRECISION_BF16,
  WEFT_PRECISION_F16
} weft_precision;

typedef enum {
  WEFT_MATH_AUTO,
  WEFT_MATH_FLOAT,
  WEFT_MATH_TENSOR,
  WEFT_MATH_H100,
  WEFT_MATH_A100
} weft_math;

typedef enum { WEFT_SWITCH_AUTO, WEFT_SWITCH_OFF, WEFT_SWITCH_ON } weft_switch;

typedef enum {
  WEFT_KEY_SPACE,
  WEFT_KEY_NUM_THREADS,
  WEFT_KEY_BIND,
  WEFT_KEY_DEVICE_ID,
  WEFT_KEY_ISA,
  WEFT_KEY_PRECISION,
  WEFT_KEY_MATH,
  WEFT_KEY_REPRODUCIBLE,
  WEFT_KEY_VERBOSE,
  WEFT_KEY_KOKKOS_TOOLS,
  WEFT_KEY_PERF_MAP,
  WEFT_KEY_CHECK_OVERLAP,
  WEFT_KEY_GEMM_GENERATE,
  WEFT_KEY_GEMM_RACE,
  WEFT_KEY_GEMM_PATH,
  WEFT_KEY_GEMM_BLOCK,
  WEFT_KEY_GEMM_PREFETCH,
  WEFT_KEY_GEMM_SHARED,
  WEFT_KEY_GEMM_CUBLAS,
  WEFT_KEY_THREAD_GRAIN,
  WEFT_KEY_TEAM_SIZE,
  WEFT_KEY_TEAM_STACK,
  WEFT_KEY_ENV,
  WEFT_KEY_COUNT
} weft_key;

/* A value for each key: an enumerator above, or a number, where 0 is "auto". device_id and
   gemm_cublas accept the number 0, so their numbers are stored one higher. */
typedef struct {
  int value[WEFT_KEY_COUNT];
} weft_settings;

enum { WEFT_SETTINGS_TEXT_SIZE = 512, WEFT_MOST_THREADS = 1024 };

weft_settings weft_settings_defaults(void);

/* Applies a settings string, which may be NULL, and sets given[key] for each key that it names. For
   a bad string it returns false, with the reason in `message`. */
bool weft_settings_read_string(weft_settings *settings, const char *text,
                               bool given[WEFT_KEY_COUNT], char message[WEFT_MESSAGE_SIZE]);

/* Applies the key's environment variable, if that is set. For a bad value it changes nothing and
   returns false, with the reason in `message`. */
bool weft_settings_read_variable(weft_settings *settings, weft_key key,
                                 char message[WEFT_MESSAGE_SIZE]);

/* Writes every setting, as in "space=openmp,num_threads=4,...". */
void weft_settings_format(const weft_settings *settings, char text[WEFT_SETTINGS_TEXT_SIZE]);

/* The key's name, and the name of its environment variable (NULL if it has none). */
const char *weft_key_name(weft_key key);
const char *weft_key_variable(weft_key key);

/* The word for a value of a key whose values are words. */
const char *weft_setting_word(weft_key key, int value);

#endif
