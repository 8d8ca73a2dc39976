/* Settings, from strings and the environment, as people type them. */
#include <locale.h>
#include <stdio.h>

#include "support/testing.h"

static void assert_gives(const char *settings, const char *wanted) {
  weft_space *space = NULL;
  assert_ok(weft_space_create(settings, &space));
  if (!strstr(weft_space_settings(space), wanted)) {
    FAIL("\"%s\" gave %s, without %s", settings, weft_space_settings(space), wanted);
  }
  weft_space_destroy(space);
}

static void assert_create_fails(const char *settings, weft_status status, const char *text) {
  weft_space *space = (weft_space *)&space;
  assert_fails(weft_space_create(settings, &space), status, text);
  assert_null(space);
}

TEST(values_are_read_as_people_type_them) {
  assert_gives(" Serial , ISA = Generic ,",
               "space=serial,num_threads=1,bind=none,device_id=auto,isa=generic,");
  assert_gives("space=\tSERIAL\r\n", "space=serial");
  assert_gives("gemm_block=+064", "gemm_block=64,");
  assert_gives("gemm_block=0", "gemm_block=auto,");
  assert_gives("gemm_block=AUTO", "gemm_block=auto,");
  assert_gives("gemm_block=,isa= ", "gemm_block=auto,");
  assert_gives("gemm_block=8,gemm_block=9", "gemm_block=9,");
  assert_gives("check_overlap=No,gemm_prefetch=TRUE", "check_overlap=0");
  assert_gives("check_overlap=false,gemm_prefetch=On", "gemm_prefetch=1");
  assert_gives("bind=off", "bind=none");
  assert_gives("device_id=0", "device_id=0,");
  assert_gives("device_id= 3", "device_id=3,");
}

TEST(the_string_wins_over_the_environment_and_that_over_the_default) {
  assert_gives(NULL, "gemm_block=auto");
  setenv("WEFT_GEMM_BLOCK", " 24\r", 1);
  assert_gives(NULL, "gemm_block=24");
  assert_gives("", "gemm_block=24");
  assert_gives("gemm_block=", "gemm_block=24");
  assert_gives("gemm_block=48", "gemm_block=48");
  assert_gives("serial,env=off", "gemm_block=auto");
  setenv("WEFT_GEMM_BLOCK", "", 1);
  assert_gives(NULL, "gemm_block=auto");

  setenv("WEFT_GEMM_BLOCK", "1,5", 1);
  assert_create_fails(
      NULL, WEFT_ERROR_CONFIG,
      "WEFT_GEMM_BLOCK is \"1,5\"; the choices are auto, or a whole number from 1 to 1000000");
  assert_gives("gemm_block=48", "gemm_block=48");
  unsetenv("WEFT_GEMM_BLOCK");
}

TEST(a_bad_setting_is_named_with_its_choices) {
  static const char *const cases[][2] = {
      {"isa=sse", "isa is \"sse\"; the choices are auto, generic, avx2, avx512, neon"},
      {"gpu", "space is \"gpu\"; the choices are host, serial, openmp, cuda, auto"},
      {"threads=4", "\"threads\" is not a setting"},
      {"openmp num_threads=4", "with commas between"},
      {"isa=generic,serial", "\"serial\" has no value"},
      {"=4", "\"\" is not a setting"},
      {"verbose", "\"verbose\" has no value"},
      {"num_threads=-2", "num_threads is \"-2\""},
      {"num_threads=+", "num_threads is \"+\""},
      {"num_threads=2.0", "num_threads is \"2.0\""},
      {"num_threads=1025", "from 1 to 1024"},
      {"num_threads=99999999999999999999999", "from 1 to 1024"},
      {"device_id=+", "auto, or a whole number from 0 to 1023"},
      {"device_id=-1", "device_id is \"-1\""},
      {"verbose=3", "the choices are 0, 1, 2"}};
  for (int i = 0; i < COUNT_OF(cases); i++)
    assert_create_fails(cases[i][0], WEFT_ERROR_CONFIG, cases[i][1]);

  static char long_value[5000] = "isa=";
  memset(long_value + 4, 'x', sizeof long_value - 5);
  assert_create_fails(long_value, WEFT_ERROR_CONFIG, "the choices are");
  assert_refused(weft_space_create("", NULL), "space is NULL");
}

TEST(what_the_machine_lacks_is_unsupported) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  assert_create_fails("cuda", WEFT_ERROR_UNSUPPORTED, "space (WEFT_SPACE) is \"cuda\"");
#ifdef __aarch64__
  assert_create_fails("isa=avx2", WEFT_ERROR_UNSUPPORTED,
                      "which this CPU lacks; its best is \"neon\"");
#else
  assert_create_fails("isa=neon", WEFT_ERROR_UNSUPPORTED, "\"neon\", which this CPU lacks");
#endif
  assert_gives("auto", has_openmp() ? "space=openmp" : "space=serial");
}

/* Turkish has a decimal comma, and the small letter of its I is not i. */
TEST(the_locale_changes_nothing) {
  if (!setlocale(LC_ALL, "tr_TR.UTF-8")) skip();
  assert_string_equal(localeconv()->decimal_point, ",");
  assert_gives("SERIAL,ISA=GENERIC,THREAD_GRAIN=1234567", "isa=generic");
  assert_gives("THREAD_GRAIN=1234567", "thread_grain=1234567,");
  setlocale(LC_ALL, "C");
}

TEST(a_derived_space_inherits_and_outlives_its_parent) {
  weft_space *parent = open_space("host,isa=generic,gemm_block=16"), *child = NULL;
  setenv("WEFT_GEMM_PATH", "packed", 1);
  assert_ok(weft_space_derive(parent, "gemm_block=32,num_threads=1,env=1", &child));
  unsetenv("WEFT_GEMM_PATH");
  weft_space *other = NULL;
  assert_fails(weft_space_derive(parent, "cuda", &other), WEFT_ERROR_CONFIG, "shares the queue");
  assert_refused(weft_space_derive(NULL, "", &other), "parent is NULL");
  assert_string_equal(weft_space_name(child), weft_space_name(parent));
  weft_space_destroy(parent);
  assert_non_null(strstr(weft_space_settings(child), "isa=generic,"));
  assert_non_null(strstr(weft_space_settings(child), "gemm_path=auto,gemm_block=32,"));
  assert_int_equal(weft_space_num_threads(child), 1);
  assert_ok(weft_fence(child));
  assert_gives(weft_space_settings(child), weft_space_settings(child));
  weft_space_destroy(child);
}

TEST(the_manual_has_a_row_for_every_key) {
  static char manual[1 << 14];
  FILE *file = fopen(SOURCE_DIR "/docs/settings.md", "r");
  assert_non_null(file);
  assert_true(fread(manual, 1, sizeof manual - 1, file) > 0);
  fclose(file);
  weft_space *space = open_space("host");
  for (const char *key = weft_space_settings(space); key; key = strchr(key, ',')) {
    char row[64];
    key += *key == ',';
    snprintf(row, sizeof row, "\n| `%.*s` |", (int)strcspn(key, "="), key);
    if (!strstr(manual, row)) FAIL("docs/settings.md lacks %s", row);
  }
  weft_space_destroy(space);
}

static weft_space *lenient_space;

static void create_leniently(void) {
  assert_ok(weft_space_create_lenient("gemm_block=5", &lenient_space));
}

TEST(a_lenient_space_forgives_the_environment_but_not_the_string) {
  const char *const variables[][2] = {{"WEFT_SPACE", "cuda"},
                                      {"WEFT_PRECISION", "halve"},
                                      {"WEFT_GEMM_BLOCK", "7"},
                                      {"WEFT_TEAM_SIZE", "3"}};
  for (int v = 0; v < COUNT_OF(variables); v++) setenv(variables[v][0], variables[v][1], 1);
  const char *warning = captured_stderr(create_leniently);
  for (int v = 0; v < COUNT_OF(variables); v++) unsetenv(variables[v][0]);
  assert_true(strstr(warning, "WEFT_PRECISION") && strchr(warning, '\n')[1] == '\0');
  const char *settings = weft_space_settings(lenient_space);
  assert_true(strstr(settings, "precision=full,") && strstr(settings, "gemm_block=5,") &&
              strstr(settings, "team_size=3,"));
  assert_int_equal(weft_space_memory(lenient_space), WEFT_HOST);
  weft_space_destroy(lenient_space);
  assert_fails(weft_space_create_lenient("precision=halve", &lenient_space), WEFT_ERROR_CONFIG,
               "halve");
  assert_fails(weft_space_create_lenient("cuda", &lenient_space), WEFT_ERROR_CONFIG, "need a GPU");
#ifdef __x86_64__
  assert_fails(weft_space_create_lenient("isa=neon", &lenient_space), WEFT_ERROR_UNSUPPORTED,
               "neon");
#endif
  assert_null(lenient_space);
}

RUN_TESTS(cmocka_unit_test(values_are_read_as_people_type_them),
          cmocka_unit_test(the_string_wins_over_the_environment_and_that_over_the_default),
          cmocka_unit_test(a_bad_setting_is_named_with_its_choices),
          cmocka_unit_test(what_the_machine_lacks_is_unsupported),
          cmocka_unit_test(a_lenient_space_forgives_the_environment_but_not_the_string),
          cmocka_unit_test(the_locale_changes_nothing),
          cmocka_unit_test(a_derived_space_inherits_and_outlives_its_parent),
          cmocka_unit_test(the_manual_has_a_row_for_every_key))
