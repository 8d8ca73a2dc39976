/* Runs a program that may not make any memory executable.
   usage: without_new_code <program> [argument]... */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backends/host/generator/refusal.h"

int main(int argc, char **argv) {
  if (argc > 1 && refuse_protections(PROT_EXEC)) execv(argv[1], argv + 1);
  perror("without_new_code");
  return 1;
}
