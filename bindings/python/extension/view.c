/* The View type, and the Views that are made from others. */
#include "bindings/python/extension/extension.h"
/* Python's header must come first. */
#include <structmember.h>

PyTypeObject *view_type;

static PyObject *shape_of(const weft_view *view) {
  PyObject *shape = PyTuple_New(view->rank);
  for (int d = 0; shape && d < view->rank; d++) {
    PyObject *extent = PyLong_FromLongLong(view->extents[d]);
    if (!extent || PyTuple_SetItem(shape, d, extent) < 0) Py_CLEAR(shape);
  }
  return shape;
}

View *new_view(const weft_view *view, int dtype, PyObject *owner, PyObject *keeper) {
  if (view->invalid) return (View *)none_or_raise(weft_view_check(*view));
  View *self = PyObject_New(View, view_type);
  if (!self) return NULL;
  self->view = *view, self->dtype = dtype, self->device = ON_HOST, self->refusal = NULL;
  self->owner = Py_XNewRef(owner), self->keeper = Py_XNewRef(keeper), self->buffer.obj = NULL;
  self->shape = shape_of(view);
  if (!self->shape) Py_CLEAR(self);
  return self;
}

static void destroy(PyObject *object) {
  View *self = (View *)object;
  PyBuffer_Release(&self->buffer);
  Py_XDECREF(self->shape), Py_XDECREF(self->keeper), Py_XDECREF(self->owner);
  PyObject_Free(self);
  Py_DECREF((PyObject *)view_type);
}

bool read_view(PyObject *object, View **view) {
  *view = (View *)object;
  if (!Py_IS_TYPE(object, view_type)) PyErr_Format(PyExc_TypeError, "%R is not a View", object);
  return Py_IS_TYPE(object, view_type);
}

bool read_list(PyObject *tuple, int *count, int64_t list[WEFT_MAX_RANK]) {
  const Py_ssize_t size = PyTuple_Size(tuple);
  if (size > WEFT_MAX_RANK) {
    PyErr_Format(PyExc_ValueError, "this needs %zd dimensions, and Weft's limit is %d", size,
                 WEFT_MAX_RANK);
  }
  for (*count = 0; *count < size && !PyErr_Occurred(); ++*count)
    list[*count] = PyLong_AsLongLong(PyTuple_GetItem(tuple, *count));
  return !PyErr_Occurred();
}

static const weft_view *view_of(PyObject *self) { return &((View *)self)->view; }

static PyObject *derive(PyObject *parent, weft_view view) {
  const View *from = (View *)parent;
  const int dtype = view.dtype == from->view.dtype ? from->dtype : (int)view.dtype;
  View *self = new_view(&view, dtype, from->owner, parent);
  if (self) self->device = from->device, self->refusal = from->refusal;
  return (PyObject *)self;
}

static PyObject *transposed(PyObject *self, PyObject *nothing) {
  (void)nothing;
  return derive(self, weft_transpose(*view_of(self)));
}

static PyObject *conjugated(PyObject *self, PyObject *nothing) {
  (void)nothing;
  return derive(self, weft_conj(*view_of(self)));
}

static PyObject *reshaped(PyObject *self, PyObject *shape) {
  int rank = 0;
  int64_t extents[WEFT_MAX_RANK];
  if (!read_list(shape, &rank, extents)) return NULL;
  return derive(self, weft_reshape(*view_of(self), rank, extents));
}

static PyObject *broadcast(PyObject *self, PyObject *shape) {
  int rank = 0;
  int64_t extents[WEFT_MAX_RANK];
  if (!read_list(shape, &rank, extents)) return NULL;
  return derive(self, weft_broadcast(*view_of(self), rank, extents));
}

static PyObject *permuted(PyObject *self, PyObject *axes) {
  int count = 0, order[WEFT_MAX_RANK];
  int64_t list[WEFT_MAX_RANK];
  if (!read_list(axes, &count, list)) return NULL;
  for (int d = 0; d < WEFT_MAX_RANK; d++) order[d] = d < count ? (int)list[d] : -1;
  return derive(self, weft_permute(*view_of(self), order));
}

static PyObject *first_columns(PyObject *self, PyObject *count) {
  const int64_t end = PyLong_AsLongLong(count);
  if (PyErr_Occurred()) return NULL;
  return derive(self, weft_slice(*view_of(self), view_of(self)->rank - 1, 0, end, 1));
}

/* The first bytes of each element, as a type that is no wider. */
static PyObject *retyped(PyObject *self, PyObject *code) {
  const weft_view *v = view_of(self);
  const int dtype = (int)PyLong_AsLong(code);
  const size_t size = weft_dtype_size(stored_type(dtype));
  if (size == 0 || size > weft_dtype_size(v->dtype))
    return PyErr_Format(PyExc_TypeError, "%R is no type that fits in each element", code);
  int64_t strides[WEFT_MAX_RANK];
  for (int d = 0; d < v->rank; d++)
    strides[d] =
        v->extents[d] < 2 ? 0 : v->strides[d] * (int64_t)(weft_dtype_size(v->dtype) / size);
  View *view = (View *)derive(
      self, weft_view_wrap(v->data, stored_type(dtype), v->memory, v->rank, v->extents, strides));
  if (view) view->dtype = dtype;
  return (PyObject *)view;
}

typedef struct {
  intptr_t begin, end;
} byte_range;

static byte_range range_of(const weft_view *v) {
  const int64_t size = (int64_t)weft_dtype_size(v->dtype);
  byte_range range = {(intptr_t)v->data, (intptr_t)v->data + size};
  for (int d = 0; d < v->rank; d++) {
    if (v->extents[d] == 0) return (byte_range){0, 0};
    const int64_t reach = (v->extents[d] - 1) * v->strides[d] * size;
    *(reach < 0 ? &range.begin : &range.end) += reach;
  }
  return range;
}

static PyObject *may_overlap(PyObject *self, PyObject *object) {
  View *other = NULL;
  if (!read_view(object, &other)) return NULL;
  const byte_range x = range_of(view_of(self)), y = range_of(&other->view);
  return PyBool_FromLong(x.begin < y.end && y.begin < x.end);
}

static PyObject *is_same(PyObject *self, PyObject *object) {
  View *other = NULL;
  if (!read_view(object, &other)) return NULL;
  const weft_view *x = view_of(self), *y = &other->view;
  bool same = x->data == y->data && x->dtype == y->dtype && x->rank == y->rank &&
              x->conjugated == y->conjugated;
  for (int d = 0; same && d < x->rank; d++)
    same = x->extents[d] == y->extents[d] && x->strides[d] == y->strides[d];
  return PyBool_FromLong(same);
}

static PyMemberDef members[] = {{"shape", T_OBJECT_EX, offsetof(View, shape), READONLY, NULL},
                                {"dtype", T_INT, offsetof(View, dtype), READONLY, NULL},
                                {"device", T_INT, offsetof(View, device), READONLY, NULL},
                                {"refusal", T_STRING, offsetof(View, refusal), READONLY, NULL},
                                {"owner", T_OBJECT, offsetof(View, owner), READONLY, NULL},
                                {0}};

static PyMethodDef methods[] = {{"transposed", transposed, METH_NOARGS, NULL},
                                {"conjugated", conjugated, METH_NOARGS, NULL},
                                {"reshaped", reshaped, METH_O, NULL},
                                {"broadcast", broadcast, METH_O, NULL},
                                {"permuted", permuted, METH_O, NULL},
                                {"first_columns", first_columns, METH_O, NULL},
                                {"retyped", retyped, METH_O, NULL},
                                {"may_overlap", may_overlap, METH_O, NULL},
                                {"is_same", is_same, METH_O, NULL},
                                {"to_capsule", to_capsule, METH_O, NULL},
                                {0}};

static PyType_Slot slots[] = {
    {Py_tp_dealloc, destroy}, {Py_tp_members, members}, {Py_tp_methods, methods}, {0}};

PyType_Spec view_spec = {"weft._weft.View", sizeof(View), 0,
                         Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
