/* The whole numbers on the command lines of the spectral-element examples. */
#include <stdio.h>
#include <stdlib.h>

/* Returns `usual` if there is no such argument, and exits if it is out of range. */
static inline int argument(int argc, char **argv, int index, int usual, int least, int most) {
  if (index >= argc) return usual;
  char *end = NULL;
  const long value = strtol(argv[index], &end, 10);
  if (*end == '\0' && value >= least && value <= most) return (int)value;
  fprintf(stderr, "%s: argument %d is \"%s\"; use %d to %d\n", argv[0], index, argv[index], least,
          most);
  exit(EXIT_FAILURE);
}
