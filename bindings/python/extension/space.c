/* The Space type, whose methods are the library's calls. Each releases Python's lock while the
   library works. */
#include "bindings/python/extension/extension.h"

#define SPARSITY_CAPSULE "weft sparsity"

typedef struct {
  PyObject ob_base;
  weft_space *space;
  PyObject *stream_owner; /* the stream must outlive the space */
} Space;

static weft_space *space_of(PyObject *self) { return ((Space *)self)->space; }

#define UNLOCKED(statement)                            \
  do {                                                 \
    PyThreadState *const thread = PyEval_SaveThread(); \
    statement;                                         \
    PyEval_RestoreThread(thread);                      \
  } while (0)

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
  (void)keywords;
  const char *settings = NULL;
  PyObject *address = NULL, *stream_owner = NULL;
  if (!PyArg_ParseTuple(arguments, "s|OO", &settings, &address, &stream_owner)) return NULL;
  void *stream = address ? PyLong_AsVoidPtr(address) : NULL;
  Space *self = PyErr_Occurred() ? NULL : (Space *)PyType_GenericAlloc(type, 0);
  if (!self) return NULL;
  self->stream_owner = Py_XNewRef(stream_owner);
  weft_status status = WEFT_OK;
  UNLOCKED(status = address ? weft_space_create_on_stream(settings, stream, &self->space)
                            : weft_space_create(settings, &self->space));
  if (status == WEFT_OK) return (PyObject *)self;
  Py_DECREF(self);
  return none_or_raise(status);
}

static void destroy(PyObject *self) {
  PyObject *type = (PyObject *)Py_TYPE(self);
  weft_space_destroy(space_of(self));
  Py_XDECREF(((Space *)self)->stream_owner);
  PyObject_Free(self);
  Py_DECREF(type);
}

/* One argument of a call. A signature has a letter for each. */
typedef union {
  const weft_view *view;   /* v: a View, or None for weft_none() */
  weft_scalar scalar;      /* n: a float or a complex */
  int64_t whole;           /* i: an int */
  weft_sparsity *sparsity; /* s: a sparsity's capsule */
  weft_exact_sum *sum;     /* w: a View of an exact sum's words */
} argument;

enum { MOST_ARGUMENTS = 6 };

static bool holds_a_sum(const weft_view *v) {
  return v->dtype == WEFT_I64 && v->memory == WEFT_HOST && v->rank == 1 &&
         v->extents[0] == WEFT_EXACT_SUM_WORDS && v->strides[0] == 1;
}

static bool read_argument(char letter, PyObject *given, argument *x) {
  static weft_view none; /* guarded by Python's lock */
  if (!none.invalid) none = weft_none();
  View *view = NULL;
  switch (letter) {
    case 'v':
      if (given != Py_None && !read_view(given, &view)) return false;
      x->view = view ? &view->view : &none;
      return true;
    case 'w':
      if (!read_view(given, &view)) return false;
      x->sum = view->view.data;
      if (!holds_a_sum(&view->view)) PyErr_SetString(PyExc_ValueError, "these are no sum's words");
      break;
    case 'n':
      x->scalar = weft_complex(PyComplex_RealAsDouble(given),
                               PyComplex_Check(given) ? PyComplex_ImagAsDouble(given) : 0);
      break;
    case 'i':
      x->whole = PyLong_AsLongLong(given);
      break;
    default:
      x->sparsity = PyCapsule_GetPointer(given, SPARSITY_CAPSULE);
  }
  return !PyErr_Occurred();
}

static bool read_arguments(const char *signature, PyObject *const *given, Py_ssize_t count,
                           argument *x) {
  if ((size_t)count != strlen(signature)) {
    PyErr_Format(PyExc_TypeError, "the call takes %zu arguments", strlen(signature));
    return false;
  }
  for (int i = 0; signature[i]; i++) {
    if (!read_argument(signature[i], given[i], &x[i])) return false;
  }
  return true;
}

#define V(i) (*x[i].view)
#define N(i) (x[i].scalar)
#define W(type, i) ((type)x[i].whole)

/* Each call that gives only a status: its name after weft_, its signature and its arguments. */
/* clang-format off */
#define CALLS(call)                                                              \
  call(fence, "", space)                                                         \
  call(deep_copy, "vv", space, V(0), V(1))                                       \
  call(gemm, "nvvnv", space, N(0), V(1), V(2), N(3), V(4))                       \
  call(gemv, "nvvnv", space, N(0), V(1), V(2), N(3), V(4))                       \
  call(spmv, "snvvnv", space, x[0].sparsity, N(1), V(2), V(3), N(4), V(5))       \
  call(unary, "ivv", space, W(weft_unary_op, 0), V(1), V(2))                     \
  call(binary, "ivvv", space, W(weft_binary_op, 0), V(1), V(2), V(3))            \
  call(ternary, "ivvvv", space, W(weft_ternary_op, 0), V(1), V(2), V(3), V(4))   \
  call(reduce, "ivv", space, W(weft_reduce_op, 0), V(1), V(2))                   \
  call(dotc, "vvv", space, V(0), V(1), V(2))                                     \
  call(nrm2, "vv", space, V(0), V(1))                                            \
  call(exact_sum_add, "vw", space, V(0), x[1].sum)                               \
  call(exact_sum_merge_into, "ww", x[0].sum, x[1].sum)                           \
  call(solve, "vvvv", space, V(0), V(1), V(2), V(3))                             \
  call(inverse, "vvv", space, V(0), V(1), V(2))                                  \
  call(determinant, "vvvvv", space, V(0), V(1), V(2), V(3), V(4))                \
  call(cholesky_factor, "ivvv", space, W(weft_triangle, 0), V(1), V(2), V(3))    \
  call(qr, "vvvv", space, V(0), V(1), V(2), V(3))                                \
  call(least_squares_truncated, "nvvvv", space, N(0).re, V(1), V(2), V(3), V(4)) \
  call(eigh, "ivvvv", space, W(weft_triangle, 0), V(1), V(2), V(3), V(4))        \
  call(svd, "vvvvv", space, V(0), V(1), V(2), V(3), V(4))
/* clang-format on */

#define DEFINE(name, signature, ...)                                                \
  static PyObject *name(PyObject *self, PyObject *const *given, Py_ssize_t count) { \
    __attribute__((unused)) weft_space *const space = space_of(self);               \
    argument x[MOST_ARGUMENTS];                                                     \
    weft_status status = WEFT_OK;                                                   \
    if (!read_arguments(signature, given, count, x)) return NULL;                   \
    UNLOCKED(status = weft_##name(__VA_ARGS__));                                    \
    return none_or_raise(status);                                                   \
  }
CALLS(DEFINE)

static PyObject *exact_sum_value(PyObject *self, PyObject *words) {
  (void)self;
  argument x;
  return read_argument('w', words, &x) ? PyFloat_FromDouble(weft_exact_sum_value(x.sum)) : NULL;
}

static void destroy_sparsity(PyObject *capsule) {
  weft_sparsity_destroy(PyCapsule_GetPointer(capsule, SPARSITY_CAPSULE));
}

static PyObject *as_capsule(weft_status status, weft_sparsity *sparsity) {
  if (status) return none_or_raise(status);
  PyObject *capsule = PyCapsule_New(sparsity, SPARSITY_CAPSULE, destroy_sparsity);
  if (!capsule) weft_sparsity_destroy(sparsity);
  return capsule;
}

static PyObject *sparsity(PyObject *self, PyObject *const *given, Py_ssize_t count) {
  argument x[2];
  weft_sparsity *made = NULL;
  weft_status status = WEFT_OK;
  if (!read_arguments("vv", given, count, x)) return NULL;
  UNLOCKED(status = weft_sparsity_create(space_of(self), V(0), weft_none(), V(1), &made));
  return as_capsule(status, made);
}

static PyObject *transposed_sparsity(PyObject *self, PyObject *const *given, Py_ssize_t count) {
  argument x[2];
  weft_sparsity *made = NULL;
  weft_status status = WEFT_OK;
  if (!read_arguments("si", given, count, x)) return NULL;
  UNLOCKED(status =
               weft_sparsity_create_transposed(space_of(self), x[0].sparsity, x[1].whole, &made));
  return as_capsule(status, made);
}

static PyObject *allocate_in(PyObject *self, PyObject *arguments) {
  PyObject *shape = NULL;
  int dtype = 0;
  if (!PyArg_ParseTuple(arguments, "Oi", &shape, &dtype)) return NULL;
  return allocate(space_of(self), shape, dtype);
}

static PyObject *get_settings(PyObject *self, void *nothing) {
  (void)nothing;
  return PyUnicode_FromString(weft_space_settings(space_of(self)));
}

static PyObject *get_num_threads(PyObject *self, void *nothing) {
  (void)nothing;
  return PyLong_FromLong(weft_space_num_threads(space_of(self)));
}

static PyObject *get_stream(PyObject *self, void *nothing) {
  (void)nothing;
  return PyLong_FromVoidPtr(weft_space_stream(space_of(self)));
}

#define METHOD(name, ...) FAST_METHOD(#name, name),
static PyMethodDef methods[] = {{"exact_sum_value", exact_sum_value, METH_O, NULL},
                                {"allocate", allocate_in, METH_VARARGS, NULL},
                                FAST_METHOD("sparsity", sparsity),
                                FAST_METHOD("transposed_sparsity", transposed_sparsity),
                                CALLS(METHOD){0}};

static PyGetSetDef properties[] = {{"settings", get_settings, NULL, NULL, NULL},
                                   {"num_threads", get_num_threads, NULL, NULL, NULL},
                                   {"stream", get_stream, NULL, NULL, NULL},
                                   {0}};

static PyType_Slot slots[] = {{Py_tp_new, create},
                              {Py_tp_dealloc, destroy},
                              {Py_tp_methods, methods},
                              {Py_tp_getset, properties},
                              {0}};

PyType_Spec space_spec = {"weft._weft.Space", sizeof(Space), 0, Py_TPFLAGS_DEFAULT, slots};
