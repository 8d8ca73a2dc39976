/* weft-info: what Weft would do in this environment. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#include "core/space/settings.h"
#include "tools/info/info.h"

static const char usage[] =
    "usage: weft-info [SETTINGS]\n"
    "Shows the spaces, the machine, the GPUs and every setting, for the environment and a "
    "settings\n"
    "string such as \"cuda,precision=tf32\". It exits with 1 if they do not make a space.\n";

static void show_instruction_sets(void) {
  for (int isa = WEFT_ISA_GENERIC; isa < WEFT_ISA_COUNT; isa++) {
    char settings[64];
    snprintf(settings, sizeof settings, "serial,env=0,isa=%s",
             weft_setting_word(WEFT_KEY_ISA, isa));
    weft_space *space = NULL;
    if (weft_space_create(settings, &space) == WEFT_OK)
      printf(" %s", weft_setting_word(WEFT_KEY_ISA, isa));
    weft_space_destroy(space);
  }
}

/* A number past the last is WEFT_ERROR_CONFIG, and a GPU that is busy or broken is passed over. */
static void show_gpus(void) {
  enum { MOST_GPUS = 64 };
  for (int device = 0; device < MOST_GPUS; device++) {
    char settings[64];
    snprintf(settings, sizeof settings, "cuda,env=0,device_id=%d", device);
    weft_space *space = NULL;
    const weft_status status = weft_space_create(settings, &space);
    if (status == WEFT_ERROR_CONFIG) return;
    if (status == WEFT_ERROR_UNSUPPORTED && device == 0) {
      printf("  none: %s\n", weft_last_error());
      return;
    }
    printf("  %d: %s\n", device, space ? weft_space_device_name(space) : weft_last_error());
    weft_space_destroy(space);
  }
}

static bool is_set(const char *variable) {
  const char *text = variable ? getenv(variable) : NULL;
  return text && text[strspn(text, " \t\r\n")];
}

static void show_settings(const weft_space *space, const char *string) {
  weft_settings read = weft_settings_defaults();
  bool given[WEFT_KEY_COUNT] = {false};
  char message[WEFT_MESSAGE_SIZE];
  weft_settings_read_string(&read, string, given, message);
  const char *item = weft_space_settings(space);
  for (int key = 0; key < WEFT_KEY_COUNT; key++) {
    const char *variable = weft_key_variable((weft_key)key), *value = strchr(item, '=') + 1;
    const int length = (int)strcspn(value, ",");
    const char *origin = "default";
    if (key == WEFT_KEY_NUM_THREADS && strcmp(weft_space_name(space), "openmp") == 0)
      origin = is_set("OMP_NUM_THREADS") ? "OMP_NUM_THREADS" : "default: this process's cores";
    if (read.value[WEFT_KEY_ENV] && is_set(variable)) origin = variable;
    if (given[key]) origin = "the string";
    printf("  %-14s %-10.*s %s\n", weft_key_name((weft_key)key), length, value, origin);
    item = value + length;
  }
}

int main(int argc, char **argv) {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    const bool asked = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    fputs(usage, asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  printf("Weft %s\n\nSpaces:", weft_version());
  for (int s = 0; weft_built_space(s); s++) printf(" %s", weft_built_space(s));
  printf("\nInstruction sets:");
  show_instruction_sets();
  printf("\n\nMachine\n");
  show_machine();
  printf("\nGPUs\n");
  show_gpus();

  weft_space *space = NULL;
  const weft_status status = weft_space_create(argv[1], &space);
  if (space) {
    printf("\nSettings in force, and where each comes from\n");
    show_settings(space, argv[1]);
  }
  printf("\n");
  show_unknown_variables();
  fflush(stdout);
  if (!space) fprintf(stderr, "weft-info: %s\n", weft_last_error());
  weft_space_destroy(space);
  return status != WEFT_OK;
}
