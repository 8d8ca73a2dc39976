/* Prints how many threads the process has after a large product. With an argument, it stands for a
   program whose OpenBLAS has been told that many threads, as threadpoolctl would tell it. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/cblas.h>

static int limit;
WEFT_API int openblas_get_parallel(void) { return limit > 0; }
WEFT_API int openblas_get_num_threads(void) { return limit; }

int main(int argc, char **argv) {
  enum { SIDE = 400 };
  static double a[SIDE * SIDE], c[SIDE * SIDE];
  if (argc > 1) limit = (int)strtol(argv[1], NULL, 10);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, a, SIDE, a, SIDE, 0,
              c, SIDE);
  DIR *tasks = opendir("/proc/self/task");
  if (!tasks) return 1;
  int threads = 0;
  for (const struct dirent *entry; (entry = readdir(tasks));) threads += entry->d_name[0] != '.';
  closedir(tasks);
  printf("%d\n", threads);
  return 0;
}
