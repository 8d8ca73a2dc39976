/* Reads a real matrix in coordinate format: https://math.nist.gov/MatrixMarket/formats.html */
#define _POSIX_C_SOURCE 200809L /* NOLINT(*reserved-identifier,cert-dcl*): for getline */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sparse_solver.h"

enum { MOST_WORDS = 6 };

typedef struct {
  const char *path;
  FILE *file;
  char *text;
  size_t room;
  int64_t line;
  char *words[MOST_WORDS];
  int count;
} reader;

#define REFUSE(r, format, ...) fail("%s:%" PRId64 ": " format, (r)->path, (r)->line, __VA_ARGS__)

/* Splits the next line into words. Returns false at the end of the file. */
static bool read_line(reader *r) {
  const ssize_t length = getline(&r->text, &r->room, r->file);
  r->line++, r->count = 0;
  if (length < 0 && !feof(r->file)) REFUSE(r, "%s", strerror(errno));
  if (length < 0) return false;
  if (strlen(r->text) != (size_t)length)
    REFUSE(r, "%s", "this is not plain text; is the file compressed, or in UTF-16?");
  const char *carriage_return = strchr(r->text, '\r');
  if (carriage_return && carriage_return[strspn(carriage_return, " \t\r\n")] != '\0')
    REFUSE(r, "%s", "a line ends in a carriage return alone; convert the file with mac2unix");
  const bool has_byte_order_mark = r->line == 1 && strncmp(r->text, "\xEF\xBB\xBF", 3) == 0;
  char *from = r->text + (has_byte_order_mark ? 3 : 0), *rest = NULL;
  while (r->count < MOST_WORDS && (r->words[r->count] = strtok_r(from, " \t\r\n", &rest)))
    r->count++, from = NULL;
  return true;
}

/* Passes over comments and blank lines. */
static bool read_three_words(reader *r, const char *meaning) {
  while (read_line(r)) {
    if (r->count == 0 || r->words[0][0] == '%') continue;
    if (r->count != 3) REFUSE(r, "expected three numbers: %s", meaning);
    return true;
  }
  return false;
}

/* Returns NaN for a word that is not a decimal number. */
static double number(const reader *r, int word) {
  char *end = NULL, *fortran_exponent = strpbrk(r->words[word], "dD");
  if (fortran_exponent) *fortran_exponent = 'e';
  const double value = strtod(r->words[word], &end);
  return *end != '\0' || strpbrk(r->words[word], "xX") ? NAN : value;
}

static int64_t whole_number(const reader *r, int word, const char *meaning, int64_t most) {
  const double value = number(r, word);
  if (!(value >= 1 && value <= (double)most && value == floor(value))) {
    REFUSE(r, "%s must be a whole number from 1 to %" PRId64 "%s", meaning, most,
           value == 0 ? ", and not 0" : "");
  }
  return (int64_t)value;
}

static bool is(const reader *r, int word, const char *text) {
  return word < r->count && strcasecmp(r->words[word], text) == 0;
}

/* Returns whether the file has only one triangle. */
static bool read_banner(reader *r) {
  while (read_line(r) && r->count == 0) continue;
  if (r->count != 5 || !(is(r, 0, "%%MatrixMarket") || is(r, 0, "%MatrixMarket")) ||
      !is(r, 1, "matrix"))
    REFUSE(r, "expected a line such as %s", "%%MatrixMarket matrix coordinate real symmetric");
  if (!is(r, 2, "coordinate")) REFUSE(r, "the format must be %s", "coordinate");
  if (!is(r, 3, "real") && !is(r, 3, "double") && !is(r, 3, "integer") &&
      !is(r, 3, "unsigned-integer"))
    REFUSE(r, "the values must be %s", "real or integer");
  if (!is(r, 4, "symmetric") && !is(r, 4, "hermitian") && !is(r, 4, "general"))
    REFUSE(r, "the symmetry must be %s", "symmetric or general");
  return !is(r, 4, "general");
}

/* Returns the number of entries. */
static int64_t read_size(reader *r, entries *list) {
  if (!read_three_words(r, "the rows, the columns and the entries"))
    REFUSE(r, "%s", "the file ends before it gives the matrix's size");
  list->size_line = r->line;
  list->order = whole_number(r, 0, "the number of rows", MOST_ORDER);
  if (whole_number(r, 1, "the number of columns", MOST_ORDER) != list->order)
    REFUSE(r, "%s", "the matrix must be square");
  const int64_t count = whole_number(r, 2, "the number of entries", INT32_MAX / 2);
  if (count < list->order) REFUSE(r, "%" PRId64 " entries are too few to fill the diagonal", count);
  return count;
}

entries read_matrix_market(const char *path) {
  static const char parts[] = "a row, a column and a value";
  reader r = {.path = path, .file = fopen(path, "r")};
  if (!r.file) fail("%s: %s", path, strerror(errno));
  entries list = {.name = path};
  const bool has_one_triangle = read_banner(&r);
  const int64_t count = read_size(&r, &list);
  bool has_seen[2] = {false, false}; /* an entry above the diagonal; and one below */
  for (int64_t i = 0; i < count; i++) {
    if (!read_three_words(&r, parts))
      REFUSE(&r, "the file ends after %" PRId64 " of its %" PRId64 " entries", i, count);
    const int32_t row = (int32_t)whole_number(&r, 0, "the row", list.order) - 1;
    const int32_t column = (int32_t)whole_number(&r, 1, "the column", list.order) - 1;
    const double value = number(&r, 2);
    if (!isfinite(value)) REFUSE(&r, "%s", "the value must be a finite number, such as -1.5e3");
    add_entry(&list, (entry){row, column, value, r.line});
    if (!has_one_triangle || row == column) continue;
    add_entry(&list, (entry){column, row, value, r.line});
    has_seen[row > column] = true;
    if (has_seen[0] && has_seen[1])
      REFUSE(&r, "%s", "a symmetric file must have entries on only one side of the diagonal");
  }
  if (read_three_words(&r, parts))
    REFUSE(&r, "there are more entries than the %" PRId64 " that were promised", count);
  fclose(r.file);
  free(r.text);
  return list;
}
