/* Reads the products in the stderr of a program that ran with WEFT_VERBOSE=2. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "shapes.h"

typedef struct {
  workloads *all;
  size_t line, found, left_out, first_left_out; /* the last is a line's number */
} reader;

static bool read_field(const char *line, const char *key, int count, int64_t *numbers) {
  const char *at = strstr(line, key);
  return at && (at += strlen(key), read_numbers(&at, ",", count, numbers) == count);
}

static bool read_product(const char *line, shape *s, int64_t *nanoseconds) {
  static const char *const types[] = {" a_type=", " b_type=", " type="}, *const operands[] = {
                                                                             " a=", " b=", " c="};
  int64_t steps[3], batch = 0;
  bool good = read_field(line, " m=", 1, &s->m) && read_field(line, " n=", 1, &s->n) &&
              read_field(line, " k=", 1, &s->k) && read_field(line, " batch=", 1, &batch) &&
              read_field(line, " run=", 1, &s->count) && read_field(line, " steps=", 3, steps) &&
              read_field(line, " ns=", 1, nanoseconds);
  for (int o = 0; good && o < 3; o++) {
    const char *type = strstr(line, types[o]);
    s->types[o] =
        type ? type_named(type + strlen(types[o]), strcspn(type + strlen(types[o]), " ")) : 0;
    s->strides[o][0] = steps[o];
    good = s->types[o] && read_field(line, operands[o], 2, &s->strides[o][1]);
  }
  if (!good || !has_sizes(s) || s->count < 1 || *nanoseconds < 0) return false;
  s->by_pointers = steps[2] == 0 && s->count > 1;
  s->runs = steps[2] == 0 || batch < s->count ? 1 : batch / s->count;
  /* Matrices that were found by pointers are laid one after another. */
  const int64_t rows[] = {s->m, s->k, s->m}, columns[] = {s->k, s->n, s->n};
  for (int o = 0; steps[2] == 0 && o < 3; o++) {
    s->strides[o][0] =
        (rows[o] - 1) * llabs(s->strides[o][1]) + (columns[o] - 1) * llabs(s->strides[o][2]) + 1;
  }
  return true;
}

/* A call with nothing to multiply has nothing to tune. */
static bool is_empty_call(const char *record) {
  static const char *const signs[] = {" m=0 ",     " n=0 ",   " k=0 ",
                                      " batch=0 ", " run=0 ", " groups=0"};
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
    if (strstr(record, signs[i])) return true;
  }
  return false;
}

/* A record is what follows "weft: ", or what comes before the first on a line. A product that has
   lost its beginning is known by one of its fields. */
static void read_record(reader *r, const char *record) {
  const bool is_product = strncmp(record, "weft_gemm", 9) == 0 || strstr(record, " operands=");
  shape s = {.m = 0};
  int64_t nanoseconds = 0;
  const bool is_sparse = strstr(record, " longest_row=");
  if (!is_product || is_sparse || is_empty_call(record)) return;
  if (read_product(record, &s, &nanoseconds)) {
    add_workload(r->all, &s, 1, 1e-9 * (double)(nanoseconds + 1));
    r->found++;
  } else if (r->left_out++ == 0) {
    r->first_left_out = r->line;
  }
}

/* A line may have a rank's tag or a time before a record, and several records if their ends were
 * lost. */
static void read_line(reader *r, char *line) {
  static const char mark[] = "weft: ";
  r->line++;
  for (char *next; (next = strstr(line, mark)); line = next + strlen(mark)) {
    *next = '\0';
    read_record(r, line);
  }
  read_record(r, line);
}

/* Drops a terminal's colours, the line feed, and zero bytes. Weft writes ASCII, so without its
   zeros UTF-16 reads the same. */
static void make_plain(char *text, size_t length) {
  char *kept = text;
  bool in_escape = false;
  for (const char *c = text; c < text + length; c++) {
    if (*c == '\0' || *c == '\n') continue;
    if (!in_escape && *c != '\033') *kept++ = *c;
    in_escape = *c == '\033' || (in_escape && strchr("[0123456789;:?", *c));
  }
  *kept = '\0';
}

/* A compressor may leave some text as it was, which must not pass for the whole log. */
static const char *unpacker_of(const char *start) {
  static const struct {
    const char *magic, *command;
  } formats[] = {{"\x1F\x8B", "gzip -dc"},        {"BZh", "bzip2 -dc"},
                 {"\xFD\x37zXZ", "xz -dc"},       {"\x28\xB5\x2F\xFD", "zstd -dc"},
                 {"\x04\x22\x4D\x18", "lz4 -dc"}, {"PK\x03\x04", "unzip -p"}};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
    if (strncmp(start, formats[i].magic, strlen(formats[i].magic)) == 0) return formats[i].command;
  }
  return NULL;
}

/* Returns the command that unpacks the file, if it is compressed. */
static const char *read_file(reader *r, FILE *file) {
  char *text = NULL;
  size_t size = 0;
  ssize_t length = getline(&text, &size, file);
  const char *unpacker = length > 0 ? unpacker_of(text) : NULL;
  for (; !unpacker && length > 0; length = getline(&text, &size, file)) {
    make_plain(text, (size_t)length);
    char *rest = text;
    do {
      read_line(r, strsep(&rest, "\r"));
    } while (rest && *rest);
  }
  free(text);
  return unpacker;
}

bool add_log(workloads *all, const char *path) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
  reader r = {.all = all};
  const char *unpacker = file ? read_file(&r, file) : NULL;
  const bool is_whole = file && !unpacker && feof(file);
  if (unpacker) {
    fprintf(stderr, "weft-tune: %s is compressed; run: %s FILE | weft-tune --log -\n", path,
            unpacker);
  } else if (!is_whole) {
    fprintf(stderr, "weft-tune: cannot read %s: %s\n", path, strerror(errno));
  } else if (r.left_out > 0) {
    fprintf(stderr,
            "weft-tune: %s: read %zu products, and left out %zu that are cut short, garbled or "
            "have a side over 1048576; the first is on line %zu\n",
            path, r.found, r.left_out, r.first_left_out);
  } else if (r.found == 0) {
    fprintf(stderr,
            "weft-tune: %s has no product in it; the log is plain text on stderr, so run: "
            "WEFT_VERBOSE=2 your-program 2>log\n",
            path);
  }
  if (file && file != stdin) fclose(file);
  return is_whole && r.found > 0;
}
