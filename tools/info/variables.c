#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "core/space/settings.h"
#include "tools/info/info.h"

enum { LONGEST_NAME = 64, MOST_SLIPS = 4 };

/* The letters to add, drop or change, case aside. */
static int edit_distance(const char *typed, int length, const char *name) {
  int row[LONGEST_NAME + 1];
  for (int t = 0; t <= length; t++) row[t] = t;
  for (int n = 0; name[n]; n++) {
    int diagonal = row[0]++;
    for (int t = 1; t <= length; t++) {
      const int changed = diagonal + (toupper((unsigned char)typed[t - 1]) != name[n]);
      diagonal = row[t];
      row[t] = (int)min_i64(changed, 1 + min_i64(row[t], row[t - 1]));
    }
  }
  return row[length];
}

/* NULL if none is near. */
static const char *nearest_variable(const char *typed, int length) {
  const char *nearest = NULL;
  int least = (int)min_i64((length - (int)strlen("WEFT_") + 1) / 3, MOST_SLIPS) + 1;
  for (int key = 0; key < WEFT_KEY_COUNT; key++) {
    const char *name = weft_key_variable((weft_key)key);
    const int distance = name ? edit_distance(typed, length, name) : least;
    if (distance < least) least = distance, nearest = name;
  }
  return nearest;
}

void show_unknown_variables(void) {
  for (char **entry = environ; *entry; entry++) {
    if (strncasecmp(*entry, "WEFT_", strlen("WEFT_")) != 0) continue;
    const int length = (int)min_i64((int64_t)strcspn(*entry, "="), LONGEST_NAME);
    const char *nearest = nearest_variable(*entry, length);
    if (nearest && (int)strlen(nearest) == length && strncmp(nearest, *entry, (size_t)length) == 0)
      continue;
    printf("warning: Weft does not read %.*s", length, *entry);
    nearest ? printf("; did you mean %s?\n", nearest) : printf("\n");
  }
}
