/* The error that a recipe allows. Three steps each add some: rounding the operands, summing the
   products, and rounding the result. */
#include <float.h>
#include <math.h>

#include "blas/gemm/backend.h"
#include "core/float_state.h"

/* A step's error is at most relative * |x| + tiny. */
typedef struct {
  double relative, tiny;
} step_error;

static const step_error roundings[] = {[WEFT_FORMAT_F64] = {0x1p-53, DBL_TRUE_MIN},
                                       [WEFT_FORMAT_F32] = {0x1p-24, 0x1p-150},
                                       [WEFT_FORMAT_TF32] = {0x1p-11, 0x1p-137},
                                       [WEFT_FORMAT_BF16] = {0x1p-8, 0x1p-134},
                                       [WEFT_FORMAT_F16] = {0x1p-11, 0x1p-25}};

static double compounded(double x, double y) { return x + y + x * y; }

/* The error of `times` roundings in a row. The cap keeps the bound finite, and is far past where
   the bound says anything. */
static step_error repeated(step_error each, double times, double operations) {
  return (step_error){expm1(fmin(times * log1p(each.relative), 100)), operations * each.tiny};
}

/* The error of summing k products. It also adds to *operand_tiny what a subnormal operand can cost
   the sum, for each unit of the other operand. */
static step_error summing_error(const weft_gemm_recipe *recipe, double k, double *operand_tiny) {
  const step_error add =
      roundings[recipe->format == WEFT_FORMAT_F64 ? WEFT_FORMAT_F64 : WEFT_FORMAT_F32];
  if (recipe->unit == WEFT_UNIT_FMA) {
    return repeated(add, fmin(k, WEFT_GEMM_DEPTH) + ceil(k / WEFT_GEMM_DEPTH) + 1, k);
  }
  if (recipe->unit == WEFT_UNIT_TENSOR && recipe->format == WEFT_FORMAT_F64) {
    return repeated(add, k + 1, k); /* FMAs, in an order that PTX does not state */
  }
  if (recipe->unit == WEFT_UNIT_CUBLAS && weft_formats[recipe->format].is_native) {
    /* cuBLAS may sum in any order, fused or not. For cf64 it may form a complex product from three
       real products, and the imaginary part is then a difference of sums three times the size. */
    const double terms = recipe->c == WEFT_CF64 ? 3 * (k + 4) : recipe->c == WEFT_CF32 ? 2 * k : k;
    return repeated(add, terms + 2, 2 * terms);
  }
  /* Each term of a block, and the sum before the block, loses less than one unit of the aligned
     fraction; the new sum loses less than an ulp. A subnormal factor sets that unit as if the
     factor were normal. The A100's figures are looser than the H100's, so they serve for any tensor
     core. cuBLAS may use tensor cores or FMAs, and either way each product loses less than a whole
     block does. */
  const weft_unit unit = recipe->unit == WEFT_UNIT_H100_MODEL ? recipe->unit : WEFT_UNIT_A100_MODEL;
  const weft_tensor_model model = weft_tensor_model_of(unit, recipe->format);
  const double lost = ldexp(model.block + 1, -model.fraction), least = ldexp(1, model.least_normal);
  const double blocks = recipe->unit == WEFT_UNIT_CUBLAS ? k : ceil(k / model.block);
  *operand_tiny += lost * least;
  return (step_error){blocks * (lost + FLT_EPSILON) + add.relative,
                      blocks * (lost * (least * least + FLT_MIN) + FLT_TRUE_MIN)};
}

static WEFT_NOINLINE void describe(const weft_gemm_recipe *recipe, int64_t k,
                                   weft_gemm_info *info) {
  static const char *const units[] = {[WEFT_UNIT_FMA] = "fma",
                                      [WEFT_UNIT_INTEGER] = "integer",
                                      [WEFT_UNIT_H100_MODEL] = "h100_model",
                                      [WEFT_UNIT_A100_MODEL] = "a100_model",
                                      [WEFT_UNIT_TENSOR] = "tensor",
                                      [WEFT_UNIT_CUBLAS] = "cublas"};
  info->unit = units[recipe->unit];
  info->operand_format = weft_formats[recipe->format].name;
  info->accumulator = dtype_part(recipe->sum);
  if (recipe->format == WEFT_FORMAT_INT8 || k == 0) return;

  const bool rounds_operands =
      dtype_part(recipe->a) == WEFT_F32 && recipe->format != WEFT_FORMAT_F32;
  step_error operand = rounds_operands ? roundings[recipe->format] : (step_error){0, 0};
  const step_error result =
      recipe->c != recipe->sum ? roundings[recipe->format] : (step_error){0, 0};
  const step_error sum = summing_error(recipe, (double)k, &operand.tiny);
  info->relative_error = compounded(
      compounded(compounded(operand.relative, operand.relative), sum.relative), result.relative);
  /* Each part of a complex element is two sums. */
  const double growth = (1 + info->relative_error) * (dtype_is_complex(recipe->c) ? 2 : 1);
  info->operand_underflow = growth * operand.tiny;
  info->absolute_error =
      growth * (sum.tiny + (double)k * operand.tiny * operand.tiny) + result.tiny;
}

/* The bound's smallest terms underflow. The caller's product did not cause that, so the flags are
   dropped. */
void weft_gemm_describe_recipe(const weft_gemm_recipe *recipe, int64_t k, weft_gemm_info *info) {
  const set_aside_state aside = set_aside(CALLERS_EXCEPTIONS);
  describe(recipe, k, info);
  put_back(&aside);
}
