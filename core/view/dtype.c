#include "core/view/dtype.h"

#define NAME_COLUMN(given, dtype, name, bytes, part, properties) [dtype] = (name),

size_t weft_dtype_size(weft_dtype dtype) { return (size_t)dtype_size(dtype); }

const char *weft_dtype_name(weft_dtype dtype) {
  static const char *const names[WEFT_DTYPE_END] = {WEFT_DTYPE_TABLE(NAME_COLUMN, 0)};
  return dtype_size(dtype) ? names[dtype] : "unknown";
}
