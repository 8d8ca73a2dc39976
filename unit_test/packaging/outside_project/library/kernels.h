#include <weft/kernel.h>

#ifndef NDEBUG
#error "The build type's definitions did not arrive"
#endif

WEFT_REDUCE(add_definitions, int, a, i, int, sum) {
  const int definitions[] = {FROM_FLAGS, FROM_OPTIONS, WITH_COMMA, FOR_C};
  *sum += definitions[i];
}
