# The Python package: as pip installs it, and as built here on the simulator and for a GPU.
set(folder ${CMAKE_CURRENT_LIST_DIR})
execute_process(COMMAND ${Python_EXECUTABLE} -c
  "import importlib.util as u; exit(not all(map(u.find_spec, 'jax pytest scikit_build_core scipy threadpoolctl torch'.split())))"
  RESULT_VARIABLE lacks_packages)
if(NOT WEFT_ENABLE_PYTHON OR lacks_packages)
  weft_add_skipped_test(python "WEFT_ENABLE_PYTHON, and the packages that tools/test installs")
  return()
endif()

weft_add_test(python ${folder}/wheel.sh ${PROJECT_SOURCE_DIR} ${Python_EXECUTABLE}
  -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
  -DWEFT_WARNINGS_AS_ERRORS=${WEFT_WARNINGS_AS_ERRORS})
set_property(TEST python PROPERTY COST 90)

weft_add_python_package(weft_python_simulated ${CMAKE_CURRENT_BINARY_DIR}/python weft_simulated)
weft_add_test(python_simulated ${Python_EXECUTABLE} -B ${folder}/on_gpu.py --stand-ins)
set_property(TEST python_simulated APPEND PROPERTY ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}/python)
if(WEFT_HAS_CUDA)
  weft_add_test(python_gpu ${Python_EXECUTABLE} -B ${folder}/on_gpu.py)
  set_property(TEST python_gpu APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  set_property(TEST python_gpu PROPERTY SKIP_RETURN_CODE 77)
endif()
