/* weft._weft: libweft's calls, on views of Python's arrays. It uses only Python's stable ABI.
   ../weft/_weft.pyi lists what it gives Python, and the package above it has NumPy's rules. */
#ifndef WEFT_BINDINGS_PYTHON_EXTENSION_H
#define WEFT_BINDINGS_PYTHON_EXTENSION_H

#include <Python.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

/* Booleans have this type in Python, and are u8 to the library. */
enum { BOOL = WEFT_U64 + 1 };

enum { ON_HOST = -1 };

/* A weft_view, with what keeps its memory alive. It never changes. */
typedef struct {
  PyObject ob_base;
  weft_view view;
  int dtype;           /* a weft_dtype, or BOOL */
  int device;          /* a GPU's number, or ON_HOST */
  const char *refusal; /* why it cannot be an output, or NULL */
  PyObject *shape;
  PyObject *owner;  /* the array that it is a view of */
  PyObject *keeper; /* a capsule, or the View that this one was made from */
  Py_buffer buffer; /* held if its `obj` is set */
} View;

extern PyTypeObject *view_type;
extern PyType_Spec view_spec, space_spec;

/* A View of writable host memory, which takes new references to `owner` and `keeper`. Either may be
   NULL. An invalid view raises the library's error. */
View *new_view(const weft_view *view, int dtype, PyObject *owner, PyObject *keeper);

static inline weft_dtype stored_type(int dtype) {
  return dtype == BOOL ? WEFT_U8 : (weft_dtype)dtype;
}

/* These two return false, with an exception set, if Python gave something else. */
bool read_view(PyObject *object, View **view);
bool read_list(PyObject *tuple, int *count, int64_t list[WEFT_MAX_RANK]);

/* Returns None, or raises the status's exception with the library's message. */
PyObject *none_or_raise(weft_status status);

/* borrow.c */
PyObject *from_buffer(PyObject *module, PyObject *const *arguments, Py_ssize_t count);
PyObject *from_capsule(PyObject *module, PyObject *const *arguments, Py_ssize_t count);

/* lend.c */
PyObject *allocate(weft_space *space, PyObject *shape, int dtype);
PyObject *to_capsule(PyObject *self, PyObject *is_versioned);

/* A method table holds every kind of function as this one. */
#define FAST_METHOD(name, function) \
  { name, (PyCFunction)(void (*)(void))(function), METH_FASTCALL, NULL }

#endif
