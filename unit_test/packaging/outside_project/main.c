#include <weft/weft.h>

int from_static(weft_space *space), from_shared(weft_space *space), from_object(weft_space *space);

int main(void) {
  weft_space *space = NULL;
  if (weft_space_create("auto", &space) != WEFT_OK) return 1;
  const int right =
      from_static(space) == 21 && from_shared(space) == 21 && from_object(space) == 21;
  weft_space_destroy(space);
  return !right;
}
