/* The module, and its errors. */
#include "bindings/python/extension/extension.h"

PyObject *none_or_raise(weft_status status) {
  /* Py_RETURN_NONE in the headers of Python 3.12 takes no reference, and 3.11 needs one. */
  if (status == WEFT_OK) return Py_NewRef(Py_None);
  /* A message that quotes a setting may have been cut in the middle of a character. */
  const char *text = weft_last_error();
  PyObject *message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
  PyObject *errors = message ? PyImport_ImportModule("weft._errors") : NULL;
  PyObject *type = errors ? PyObject_CallMethod(errors, "for_status", "i", (int)status) : NULL;
  if (type) PyErr_SetObject(type, message);
  Py_XDECREF(type), Py_XDECREF(errors), Py_XDECREF(message);
  return NULL;
}

static PyMethodDef functions[] = {
    FAST_METHOD("from_buffer", from_buffer), FAST_METHOD("from_capsule", from_capsule), {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "weft._weft", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__weft(void) {
  PyObject *module = PyModule_Create(&definition);
  view_type = module ? (PyTypeObject *)PyType_FromSpec(&view_spec) : NULL;
  PyObject *space_type = view_type ? PyType_FromSpec(&space_spec) : NULL;
  if (!space_type || PyModule_AddType(module, view_type) < 0 ||
      PyModule_AddType(module, (PyTypeObject *)space_type) < 0 ||
      PyModule_AddStringConstant(module, "version", weft_version()) < 0) {
    Py_CLEAR(module);
  }
  Py_XDECREF(space_type);
  return module;
}
