/* Arrays that Weft allocates, for libraries whose own arrays cannot be written, and lending those
   by DLPack. A borrower may let go on any thread, without Python's lock, so the count of holders is
   not Python's. */
#include "bindings/python/extension/dlpack.h"
/* Python's header must come first. */
#include <stdatomic.h>

#define ALLOCATION_CAPSULE "weft allocation"

typedef struct {
  atomic_long holders;
  weft_view view;
} allocation;

typedef struct {
  dlpack_legacy legacy;
  dlpack_versioned versioned;
  allocation *memory;
} loan;

static void let_go(allocation *memory) {
  if (atomic_fetch_sub(&memory->holders, 1) > 1) return;
  weft_view_free(NULL, memory->view); /* cudaFree waits for the device */
  free(memory);
}

static void let_go_of_capsule(PyObject *capsule) {
  let_go(PyCapsule_GetPointer(capsule, ALLOCATION_CAPSULE));
}

PyObject *allocate(weft_space *space, PyObject *shape, int dtype) {
  int rank = 0;
  int64_t extents[WEFT_MAX_RANK];
  if (!read_list(shape, &rank, extents)) return NULL;
  allocation *memory = malloc(sizeof *memory);
  if (!memory) return PyErr_NoMemory();
  atomic_init(&memory->holders, 1);
  PyThreadState *thread = PyEval_SaveThread();
  const weft_status status =
      weft_view_allocate(space, "a result", stored_type(dtype), weft_space_memory(space),
                         WEFT_ROW_MAJOR, rank, extents, &memory->view);
  PyEval_RestoreThread(thread);
  PyObject *keeper =
      status ? none_or_raise(status) : PyCapsule_New(memory, ALLOCATION_CAPSULE, let_go_of_capsule);
  if (!keeper) {
    let_go(memory);
    return NULL;
  }
  View *view = new_view(&memory->view, dtype, NULL, keeper);
  Py_DECREF(keeper);
  if (view) view->device = weft_space_device(space);
  return (PyObject *)view;
}

static void end_loan(loan *lent) {
  let_go(lent->memory);
  free(lent);
}

static void end_legacy_loan(dlpack_legacy *self) { end_loan(self->context); }
static void end_versioned_loan(dlpack_versioned *self) { end_loan(self->context); }

/* A borrower renames the capsule, and ends the loan itself. */
static void end_loan_unless_taken(PyObject *capsule) {
  if (PyCapsule_IsValid(capsule, LEGACY_CAPSULE))
    end_legacy_loan(PyCapsule_GetPointer(capsule, LEGACY_CAPSULE));
  if (PyCapsule_IsValid(capsule, VERSIONED_CAPSULE))
    end_versioned_loan(PyCapsule_GetPointer(capsule, VERSIONED_CAPSULE));
}

PyObject *to_capsule(PyObject *self, PyObject *is_versioned) {
  const View *view = (View *)self;
  if (!PyCapsule_IsValid(view->keeper, ALLOCATION_CAPSULE))
    return PyErr_Format(PyExc_BufferError, "only a whole allocation of Weft's can be lent");
  loan *lent = malloc(sizeof *lent);
  if (!lent) return PyErr_NoMemory();
  allocation *memory = PyCapsule_GetPointer(view->keeper, ALLOCATION_CAPSULE);
  atomic_fetch_add(&memory->holders, 1);
  const bool is_on_host = view->device == ON_HOST;
  const dlpack_tensor tensor = {.data = memory->view.data,
                                .device_kind = is_on_host ? DLPACK_CPU : DLPACK_CUDA,
                                .device = is_on_host ? 0 : view->device,
                                .rank = memory->view.rank,
                                .type_code = (uint8_t)dlpack_type_code(view->dtype),
                                .type_bits = (uint8_t)(8 * weft_dtype_size(memory->view.dtype)),
                                .type_lanes = 1,
                                .extents = memory->view.extents,
                                .strides = memory->view.strides};
  *lent = (loan){{tensor, lent, end_legacy_loan},
                 {DLPACK_MAJOR, 0, lent, end_versioned_loan, 0, tensor},
                 memory};
  PyObject *capsule =
      is_versioned == Py_True
          ? PyCapsule_New(&lent->versioned, VERSIONED_CAPSULE, end_loan_unless_taken)
          : PyCapsule_New(&lent->legacy, LEGACY_CAPSULE, end_loan_unless_taken);
  if (!capsule) end_loan(lent);
  return capsule;
}
