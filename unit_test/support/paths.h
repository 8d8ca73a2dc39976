/* gemm_path is a hint, which a product that cannot take it ignores. So a test that sets it must ask
   what ran. */
#ifndef WEFT_UNIT_TEST_SUPPORT_PATHS_H
#define WEFT_UNIT_TEST_SUPPORT_PATHS_H

#include "support/testing.h"

weft_gemm_info plan_info_of(weft_space *space, weft_view a, weft_view b, weft_view c);

/* If the space has a hint, asks this product's plan for its path, and fails if the product is of a
   kind that the hinted path always takes and it did not. check_gemm() calls this. */
void note_path(weft_space *space, weft_view a, weft_view b, weft_view c);

/* If the space has a hint, some product that was noted since the last call took that path. Only
   generated kernels have the registers path, so without those that hint forces nothing. */
void assert_hint_was_taken(weft_space *space);
void forget_paths(void);

/* The elements in a vector register of a host space. */
int64_t lanes_of(weft_space *space, weft_dtype dtype);

#endif
