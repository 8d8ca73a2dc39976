/* Views of other libraries' arrays, by the buffer protocol and by DLPack. */
#include "bindings/python/extension/dlpack.h"

static const char is_read_only[] = "is read-only";

/* Returns 0 if Weft has no such type. */
static int find_dtype(int code, int64_t bits) {
  for (int dtype = WEFT_F16; dtype <= BOOL; dtype++) {
    if (dlpack_type_code(dtype) == code && 8 * (int64_t)weft_dtype_size(stored_type(dtype)) == bits)
      return dtype;
  }
  return 0;
}

static View *view_of_buffer(const Py_buffer *buffer, int dtype, PyObject *array) {
  const int64_t size = (int64_t)weft_dtype_size(stored_type(dtype));
  bool fits = size > 0 && size == buffer->itemsize && (buffer->strides || buffer->ndim == 0);
  int64_t extents[WEFT_MAX_RANK], strides[WEFT_MAX_RANK];
  for (int d = 0; fits && d < buffer->ndim && d < WEFT_MAX_RANK; d++) {
    extents[d] = buffer->shape[d], strides[d] = buffer->strides[d] / size;
    fits = extents[d] < 2 || strides[d] * size == buffer->strides[d];
  }
  if (!fits) {
    PyErr_SetString(PyExc_BufferError, "the buffer's strides are no whole elements of the type");
    return NULL;
  }
  const weft_view wrapped =
      weft_view_wrap(buffer->buf, stored_type(dtype), WEFT_HOST, buffer->ndim, extents, strides);
  return new_view(&wrapped, dtype, array, NULL);
}

/* The caller gives the type. NumPy is slow to spell a buffer's format, and has none for bf16. */
PyObject *from_buffer(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
  (void)module;
  if (count != 2) return PyErr_Format(PyExc_TypeError, "give an array and its type");
  const int dtype = (int)PyLong_AsLong(arguments[1]);
  Py_buffer buffer;
  if (dtype == -1 || PyObject_GetBuffer(arguments[0], &buffer, PyBUF_STRIDES) < 0) return NULL;
  View *view = view_of_buffer(&buffer, dtype, arguments[0]);
  if (view) {
    view->buffer = buffer;
    view->refusal = buffer.readonly ? is_read_only : NULL;
  } else {
    PyBuffer_Release(&buffer);
  }
  return (PyObject *)view;
}

static View *view_of_tensor(const dlpack_tensor *t, PyObject *array, PyObject *capsule) {
  const int dtype = t->type_lanes == 1 ? find_dtype(t->type_code, t->type_bits) : 0;
  const bool is_on_host = t->device_kind == DLPACK_CPU || t->device_kind == DLPACK_PINNED;
  if (!dtype) {
    PyErr_Format(PyExc_TypeError, "Weft has no type with DLPack's code %d, %d bits and %d lanes",
                 t->type_code, t->type_bits, t->type_lanes);
    return NULL;
  }
  if (!is_on_host && t->device_kind != DLPACK_CUDA && t->device_kind != DLPACK_MANAGED) {
    PyErr_Format(PyExc_TypeError, "an array is on DLPack's device type %d; use the CPU or CUDA",
                 t->device_kind);
    return NULL;
  }
  const weft_memory memory = is_on_host                      ? WEFT_HOST
                             : t->device_kind == DLPACK_CUDA ? WEFT_DEVICE
                                                             : WEFT_MANAGED;
  const weft_view wrapped =
      weft_view_wrap(t->data ? (char *)t->data + t->byte_offset : NULL, stored_type(dtype), memory,
                     t->rank, t->extents, t->strides);
  View *view = new_view(&wrapped, dtype, array, capsule);
  if (view && !is_on_host) view->device = t->device;
  return view;
}

/* The View keeps the capsule and does not consume it, so the capsule's own destructor returns the
   array to its library. */
PyObject *from_capsule(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
  (void)module;
  if (count != 2) return PyErr_Format(PyExc_TypeError, "give a capsule and its array");
  PyObject *const capsule = arguments[0], *const array = arguments[1];
  if (PyCapsule_IsValid(capsule, LEGACY_CAPSULE)) {
    const dlpack_legacy *legacy = PyCapsule_GetPointer(capsule, LEGACY_CAPSULE);
    return (PyObject *)view_of_tensor(&legacy->tensor, array, capsule);
  }
  if (!PyCapsule_IsValid(capsule, VERSIONED_CAPSULE))
    return PyErr_Format(PyExc_TypeError, "%R is no DLPack capsule, or has been used", capsule);
  const dlpack_versioned *lent = PyCapsule_GetPointer(capsule, VERSIONED_CAPSULE);
  if (lent->major != DLPACK_MAJOR) {
    return PyErr_Format(PyExc_BufferError, "an array came by DLPack %u, and Weft reads DLPack %d",
                        lent->major, DLPACK_MAJOR);
  }
  View *view = view_of_tensor(&lent->tensor, array, capsule);
  if (view && lent->flags & DLPACK_READ_ONLY) view->refusal = is_read_only;
  if (view && lent->flags & DLPACK_IS_COPY)
    view->refusal = "was copied by its library's __dlpack__";
  return (PyObject *)view;
}
