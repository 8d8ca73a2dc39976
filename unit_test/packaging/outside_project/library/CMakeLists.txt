# One header, so one kernel's name, in three libraries of one program.
foreach(kind static shared object)
  string(TOUPPER ${kind} type)
  add_library(as_${kind} ${type} library.c)
  target_compile_definitions(as_${kind} PRIVATE ENTRY=from_${kind})
  weft_add_kernels(as_${kind} kernels.h)
endforeach()
