#include "blas/gemm/policy.h"

static bool is_byte(weft_dtype dtype) { return dtype == WEFT_I8 || dtype == WEFT_U8; }

static weft_status check_types(const char *operation, const char *const names[3], weft_dtype a,
                               weft_dtype b, weft_dtype c) {
  const bool one_type = a == b && b == c;
  if ((one_type && dtype_is_blas(c)) || (dtype_is_half(a) && a == b && (c == a || c == WEFT_F32)) ||
      (is_byte(a) && is_byte(b) && c == WEFT_I32)) {
    return WEFT_OK;
  }
  return WEFT_FAIL(
      one_type ? WEFT_ERROR_UNSUPPORTED : WEFT_ERROR_ARGUMENT, operation,
      "%s is %s, %s is %s and %s is %s; give all three one type of f16, bf16, f32, f64, "
      "cf32 and cf64; or two f16 or two bf16 operands and an f32 %s; or i8 and u8 "
      "operands and an i32 %s",
      names[0], weft_dtype_name(a), names[1], weft_dtype_name(b), names[2], weft_dtype_name(c),
      names[2], names[2]);
}

static weft_format format_of(weft_dtype operand, weft_precision precision) {
  static const weft_format of_f32[] = {[WEFT_PRECISION_FULL] = WEFT_FORMAT_F32,
                                       [WEFT_PRECISION_TF32] = WEFT_FORMAT_TF32,
                                       [WEFT_PRECISION_BF16] = WEFT_FORMAT_BF16,
                                       [WEFT_PRECISION_F16] = WEFT_FORMAT_F16};
  if (is_byte(operand)) return WEFT_FORMAT_INT8;
  if (dtype_is_half(operand)) return operand == WEFT_F16 ? WEFT_FORMAT_F16 : WEFT_FORMAT_BF16;
  return dtype_part(operand) == WEFT_F32 ? of_f32[precision] : WEFT_FORMAT_F64;
}

static weft_unit unit_for(weft_format format, weft_math math, const weft_abilities *device) {
  const bool has_tensor = device->tensor_formats >> format & 1;
  if (math == WEFT_MATH_TENSOR || (math == WEFT_MATH_AUTO && has_tensor)) return WEFT_UNIT_TENSOR;
  if (format == WEFT_FORMAT_INT8) return WEFT_UNIT_INTEGER;
  if (weft_formats[format].is_narrow && (math == WEFT_MATH_H100 || math == WEFT_MATH_A100)) {
    if (has_tensor && device->tensor_math == math) return WEFT_UNIT_TENSOR;
    return math == WEFT_MATH_H100 ? WEFT_UNIT_H100_MODEL : WEFT_UNIT_A100_MODEL;
  }
  return WEFT_UNIT_FMA;
}

static weft_status lack_tensor_cores(const char *operation, const weft_abilities *device,
                                     weft_format format) {
  weft_set_error(operation,
                 "math (WEFT_MATH) is \"tensor\", but this space has no tensor cores for %s "
                 "operands; use math auto or float",
                 weft_formats[format].name);
  if (weft_formats[format].is_narrow)
    weft_append_error(", or h100 or a100 for their bits in software");
  if (format == WEFT_FORMAT_F32) {
    weft_append_error("; or set precision to tf32, bf16 or f16%s",
                      device->tensor_formats ? "" : ", with math h100 or a100");
  }
  return WEFT_ERROR_UNSUPPORTED;
}

weft_status weft_gemm_choose_recipe(const char *operation, const char *const names[3],
                                    const weft_settings *settings, const weft_abilities *device,
                                    weft_dtype a, weft_dtype b, weft_dtype c,
                                    weft_gemm_recipe *recipe) {
  WEFT_TRY(check_types(operation, names, a, b, c));
  const bool reproducible = settings->value[WEFT_KEY_REPRODUCIBLE];
  weft_math math = (weft_math)settings->value[WEFT_KEY_MATH];
  if (reproducible && math == WEFT_MATH_AUTO) math = WEFT_MATH_FLOAT;
  const weft_format format = format_of(a, (weft_precision)settings->value[WEFT_KEY_PRECISION]);
  const weft_unit unit = unit_for(format, math, device);
  if (unit == WEFT_UNIT_TENSOR && !(device->tensor_formats >> format & 1)) {
    return lack_tensor_cores(operation, device, format);
  }
  *recipe = (weft_gemm_recipe){.a = (uint8_t)a,
                               .b = (uint8_t)b,
                               .c = (uint8_t)c,
                               .sum = (uint8_t)(dtype_held(c)),
                               .format = (uint8_t)format,
                               .unit = (uint8_t)unit,
                               .native = unit == WEFT_UNIT_FMA && weft_formats[format].is_native,
                               .ieee_modes = reproducible || weft_unit_is_model(unit)};
  return WEFT_OK;
}

weft_tensor_model weft_tensor_model_of(weft_unit unit, weft_format format) {
  weft_tensor_model model = {16, 25, -133, format == WEFT_FORMAT_F16 ? -14 : -126};
  if (unit == WEFT_UNIT_A100_MODEL) model = (weft_tensor_model){8, 24, -132, model.least_normal};
  if (format == WEFT_FORMAT_TF32) model.block /= 2;
  return model;
}
