#include "kernels.h"

int ENTRY(weft_space *space) {
  int sum = 0;
  return add_definitions(space, weft_upto(6), 0, &sum) == WEFT_OK ? sum : -1;
}
