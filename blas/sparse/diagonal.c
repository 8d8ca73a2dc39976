/* weft_diagonal_blocks: the checks, and the kernel's arguments. */
#include "blas/operands/operands.h"
#include "blas/sparse/backend.h"
#include "blas/sparse/sparsity.h"
#include "core/view/convert.h"
#include "core/view/overlap.h"

static weft_status check_types(const char *operation, weft_dtype blocks, weft_dtype out) {
  const bool are_bytes = blocks == WEFT_I8 || blocks == WEFT_U8;
  if (are_bytes ? out == WEFT_I32
                : !dtype_is_integer(blocks) && (out == blocks || out == dtype_held(blocks)))
    return WEFT_OK;
  return WEFT_FAIL(blocks == out && !are_bytes ? WEFT_ERROR_UNSUPPORTED : WEFT_ERROR_ARGUMENT,
                   operation,
                   "blocks is %s and out is %s; give both one floating-point type; or f16 or bf16 "
                   "blocks and an f32 out; or i8 or u8 blocks and an i32 out",
                   weft_dtype_name(blocks), weft_dtype_name(out));
}

static weft_status check(const char *operation, const weft_space *space, const weft_sparsity *s,
                         const weft_view *blocks, const weft_view *out) {
  WEFT_TRY(weft_check_sparsity(operation, space, s));
  WEFT_TRY(weft_check_operand(operation, "blocks", space, blocks, 0));
  WEFT_TRY(weft_check_operand(operation, "out", space, out, 0));
  WEFT_TRY(weft_check_writable(operation, "out", out));
  if (blocks->rank != 3 || out->rank != 3 || out->extents[0] != s->rows ||
      out->extents[1] != blocks->extents[1] || out->extents[2] != blocks->extents[2]) {
    return WEFT_REFUSE(
        operation,
        "blocks is %s and out is %s; both must be batches of m x k matrices, and out "
        "must have one for each of the sparsity's %" PRId64 " rows",
        weft_view_shape_text(blocks).text, weft_view_shape_text(out).text, s->rows);
  }
  WEFT_TRY(check_types(operation, blocks->dtype, out->dtype));
  WEFT_TRY(weft_check_need(operation, &s->a, "blocks", blocks->extents[0], "matrices"));
  if (!weft_setting(space, WEFT_KEY_CHECK_OVERLAP) || weft_is_empty(out)) return WEFT_OK;
  WEFT_TRY(weft_refuse_overlap(operation, weft_find_self_overlap(out), "out", "itself"));
  return weft_refuse_overlap(operation, weft_find_overlap(out, out->data, blocks, blocks->data),
                             "out", "blocks");
}

static weft_block_list list_of(const weft_view *v, int64_t first) {
  const int64_t size = dtype_size(v->dtype);
  weft_block_list list = {v->data, {0}, v->dtype, (int)size, weft_widest_word(v->data, size)};
  if (weft_is_empty(v)) return list;
  for (int d = 0; d < 3; d++) list.steps[d] = weft_byte_stride(v, d);
  list.data += first * list.steps[0];
  return list;
}

weft_status weft_diagonal_blocks(weft_space *space, const weft_sparsity *sparsity, weft_view blocks,
                                 weft_view out) {
  WEFT_TRY(check(__func__, space, sparsity, &blocks, &out));
  if (weft_is_empty(&out)) return WEFT_OK;
  weft_diagonal_job job = {
      .indices = sparsity->indices,
      .blocks = list_of(&blocks, sparsity->terms > 0 ? sparsity->first_a : 0),
      .out = list_of(&out, 0),
      .rows = sparsity->rows,
      .terms = sparsity->terms,
      .m = out.extents[1],
      .k = out.extents[2],
      .conjugates = dtype_is_complex(out.dtype) && !out.conjugated != !blocks.conjugated,
      .sums_in_f32 = dtype_part(dtype_held(out.dtype)) == WEFT_F32};
  return space->backend->sparse->diagonal(__func__, space, &job);
}
