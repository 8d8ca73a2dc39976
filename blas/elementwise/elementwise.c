/* The elementwise calls: which types each operation takes, and which kernel computes it. */
#include <weft/elementwise.h>

#include "blas/elementwise/map.h"

enum { HALF = 1, REAL = 2, COMPLEX = 4, SHORT = 8, LONG = 16 };
enum { ALL_REAL = HALF | REAL, FLOATING = ALL_REAL | COMPLEX, ORDERED = ALL_REAL | SHORT | LONG };

/* Which kernel computes an operation: the type's arithmetic kernel (PLAIN, CAREFUL), its functions
   kernel (PLAIN_FUNCTION, CAREFUL_FUNCTION), or the functions kernel of f64 or cf64
   (LONG_FUNCTION). A careful operation has a side path, for the elements that its quick form cannot
   take. */
typedef enum { NONE, PLAIN, CAREFUL, PLAIN_FUNCTION, CAREFUL_FUNCTION, LONG_FUNCTION } kind;

typedef struct {
  const char *name;
  unsigned types;
  kind if_real, if_complex;
} operation_facts;

#define OP(name, ...) [(name) % 100 - 1] = {#name, __VA_ARGS__}
#define FUNCTION(name, if_real, if_complex) \
  [(name) % 100 - 1] = {#name, FLOATING, if_real##_FUNCTION, if_complex##_FUNCTION}

static const operation_facts unary[] = {OP(WEFT_RECIPROCAL, FLOATING, PLAIN, CAREFUL),
                                        OP(WEFT_NEG, FLOATING, PLAIN, PLAIN),
                                        OP(WEFT_CONJ, FLOATING, PLAIN, PLAIN),
                                        OP(WEFT_SQUARE, FLOATING, PLAIN, CAREFUL),
                                        OP(WEFT_ABS, FLOATING, PLAIN, CAREFUL),
                                        OP(WEFT_REAL, FLOATING, PLAIN, PLAIN),
                                        OP(WEFT_IMAG, FLOATING, PLAIN, PLAIN),
                                        FUNCTION(WEFT_ARG, PLAIN, CAREFUL),
                                        FUNCTION(WEFT_SQRT, PLAIN, CAREFUL),
                                        FUNCTION(WEFT_RSQRT, PLAIN, CAREFUL),
                                        FUNCTION(WEFT_EXP, CAREFUL, CAREFUL),
                                        FUNCTION(WEFT_LOG, CAREFUL, CAREFUL),
                                        FUNCTION(WEFT_SIN, CAREFUL, LONG),
                                        FUNCTION(WEFT_COS, CAREFUL, LONG),
                                        FUNCTION(WEFT_TAN, LONG, LONG),
                                        FUNCTION(WEFT_SINH, LONG, LONG),
                                        FUNCTION(WEFT_COSH, LONG, LONG),
                                        FUNCTION(WEFT_TANH, LONG, LONG),
                                        FUNCTION(WEFT_ASIN, LONG, LONG),
                                        FUNCTION(WEFT_ACOS, LONG, LONG),
                                        FUNCTION(WEFT_ATAN, CAREFUL, LONG),
                                        FUNCTION(WEFT_ASINH, LONG, LONG),
                                        FUNCTION(WEFT_ACOSH, LONG, LONG),
                                        FUNCTION(WEFT_ATANH, LONG, LONG)};

static const operation_facts binary[] = {
    OP(WEFT_ADD, FLOATING, PLAIN, PLAIN),         OP(WEFT_SUB, FLOATING, PLAIN, PLAIN),
    OP(WEFT_MUL, FLOATING, PLAIN, CAREFUL),       OP(WEFT_MUL_CONJ, FLOATING, PLAIN, CAREFUL),
    OP(WEFT_DIV, FLOATING, PLAIN, CAREFUL),       FUNCTION(WEFT_POW, LONG, LONG),
    OP(WEFT_POLAR, REAL, CAREFUL_FUNCTION, NONE), OP(WEFT_ATAN2, ALL_REAL, CAREFUL_FUNCTION, NONE),
    OP(WEFT_MINIMUM, ORDERED, PLAIN, NONE),       OP(WEFT_MAXIMUM, ORDERED, PLAIN, NONE),
    OP(WEFT_ADD_SATURATING, SHORT, PLAIN, NONE),  OP(WEFT_SUB_SATURATING, SHORT, PLAIN, NONE)};

static const operation_facts ternary[] = {OP(WEFT_CLAMP, ORDERED, PLAIN, NONE)};

static unsigned class_of(weft_dtype dtype) {
  if (dtype_is_integer(dtype)) return dtype_size(dtype) <= 2 ? SHORT : LONG;
  return dtype_is_complex(dtype) ? COMPLEX : dtype_is_half(dtype) ? HALF : REAL;
}

static weft_status lack_type(const char *operation, const operation_facts *facts,
                             weft_dtype dtype) {
  weft_set_error(operation, "x is %s, and %s takes only", weft_dtype_name(dtype), facts->name);
  for (weft_dtype other = 1; dtype_size(other); other++) {
    if (facts->types & class_of(other)) weft_append_error(" %s", weft_dtype_name(other));
  }
  return WEFT_ERROR_UNSUPPORTED;
}

static weft_dtype complex_of(weft_dtype part) { return part == WEFT_F32 ? WEFT_CF32 : WEFT_CF64; }

static weft_status check_types(const char *operation, const operation_facts *facts,
                               const weft_map_call *call) {
  const weft_dtype dtype = call->operands[WEFT_X].view->dtype,
                   out = call->operands[WEFT_OUT].view->dtype;
  for (int o = WEFT_Y; o < WEFT_OUT && call->operands[o].view; o++) {
    WEFT_TRY(weft_check_same_type(operation, call->operands, &call->operands[o]));
  }
  if (!(facts->types & class_of(dtype))) return lack_type(operation, facts, dtype);
  const weft_dtype result = call->op == WEFT_POLAR ? complex_of(dtype)
                            : call->real_result    ? dtype_part(dtype)
                                                   : dtype;
  if (out == result) return WEFT_OK;
  return WEFT_REFUSE(operation, "out is %s, but %s of %s is %s", weft_dtype_name(out), facts->name,
                     weft_dtype_name(dtype), weft_dtype_name(result));
}

static void choose_kernel(const operation_facts *facts, weft_map_call *call) {
  static const double cycles[] = {[PLAIN] = 0.5,
                                  [CAREFUL] = 3,
                                  [PLAIN_FUNCTION] = 2,
                                  [CAREFUL_FUNCTION] = 10,
                                  [LONG_FUNCTION] = 100};
  const weft_dtype dtype = call->operands[WEFT_X].view->dtype;
  const kind how = dtype_is_complex(dtype) ? facts->if_complex : facts->if_real;
  call->kernel.cycles = cycles[how];
  call->kernel.has_side_path = how == CAREFUL || how == CAREFUL_FUNCTION;
  if (dtype_is_integer(dtype)) {
    call->held = dtype;
    call->kernel.family = WEFT_ARITHMETIC;
    call->kernel.type = dtype_bits(dtype);
    if (dtype_is_signed(dtype)) call->op |= WEFT_OF_SIGNED;
    return;
  }
  call->held = call->op == WEFT_POLAR ? complex_of(dtype) : dtype_held(dtype);
  if (how == LONG_FUNCTION) call->held = dtype_is_complex(dtype) ? WEFT_CF64 : WEFT_F64;
  call->kernel.family = how == PLAIN || how == CAREFUL ? WEFT_ARITHMETIC : WEFT_FUNCTIONS;
  call->kernel.type = call->held;
}

/* `first` is the value of the table's first operation. */
static weft_status apply(const char *operation, weft_space *space, const operation_facts *table,
                         int first, int count, weft_map_call *call) {
  if (call->op < first || call->op >= first + count) {
    return WEFT_REFUSE(operation, "op is %d; this call's are from %s (%d) to %s (%d)", call->op,
                       table[0].name, first, table[count - 1].name, first + count - 1);
  }
  for (int o = 0; o < WEFT_SLOTS; o++) {
    const weft_argument *operand = &call->operands[o];
    if (operand->view)
      WEFT_TRY(weft_check_operand(operation, operand->name, space, operand->view, 0));
  }
  const operation_facts *facts = &table[call->op - first];
  call->real_result = call->op >= WEFT_ABS && call->op <= WEFT_IMAG;
  WEFT_TRY(check_types(operation, facts, call));
  choose_kernel(facts, call);
  return weft_run_map(operation, space, call);
}

weft_status weft_unary(weft_space *space, weft_unary_op op, weft_view x, weft_view out) {
  weft_map_call call = {
      (int)op, .operands = {{.name = "x", .view = &x}, [WEFT_OUT] = {.name = "out", .view = &out}}};
  return apply(__func__, space, unary, WEFT_RECIPROCAL, WEFT_COUNT_OF(unary), &call);
}

weft_status weft_binary(weft_space *space, weft_binary_op op, weft_view x, weft_view y,
                        weft_view out) {
  weft_map_call call = {(int)op, .operands = {{.name = "x", .view = &x},
                                              {.name = "y", .view = &y},
                                              [WEFT_OUT] = {.name = "out", .view = &out}}};
  return apply(__func__, space, binary, WEFT_ADD, WEFT_COUNT_OF(binary), &call);
}

weft_status weft_ternary(weft_space *space, weft_ternary_op op, weft_view x, weft_view y,
                         weft_view z, weft_view out) {
  weft_map_call call = {(int)op, .operands = {{.name = "x", .view = &x},
                                              {.name = "y", .view = &y},
                                              {.name = "z", .view = &z},
                                              [WEFT_OUT] = {.name = "out", .view = &out}}};
  return apply(__func__, space, ternary, WEFT_CLAMP, WEFT_COUNT_OF(ternary), &call);
}
