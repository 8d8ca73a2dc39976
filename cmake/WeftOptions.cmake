# The build's options, the dependencies that follow from them, and the flags of Weft's own code.

option(BUILD_SHARED_LIBS "Build shared libraries" ON)
option(WEFT_ENABLE_TESTS "Build the tests (needs cmocka)" OFF)
option(WEFT_ENABLE_SLOW_TESTS "With the tests, the GPU simulator and those that run other programs" ON)
option(WEFT_INSTALL "Install the headers, package files and tools too" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_ENABLE_PERF_TESTS "Build the benchmarks (needs C++ and Google Benchmark)" OFF)
option(WEFT_ENABLE_PYTHON "Build the Python package in the build folder's python/" OFF)
option(WEFT_WARNINGS_AS_ERRORS "Compile Weft's own code with -Werror" OFF)
set(WEFT_ENABLE_OPENMP AUTO CACHE STRING "Build the OpenMP space: AUTO (if found), ON or OFF")
set(WEFT_ENABLE_CUDA AUTO CACHE STRING "Build the CUDA space: AUTO (if found), ON or OFF")
set(WEFT_ENABLE_HWLOC AUTO CACHE STRING "Use hwloc: AUTO (if found), ON or OFF")

# Sets WEFT_HAS_<feature>. The remaining arguments are find_package's.
macro(weft_find_optional feature package)
  set_property(CACHE WEFT_ENABLE_${feature} PROPERTY STRINGS AUTO ON OFF)
  string(TOUPPER "${WEFT_ENABLE_${feature}}" weft_choice)
  set(WEFT_HAS_${feature} OFF)
  if(weft_choice STREQUAL "AUTO")
    find_package(${package} ${ARGN})
  elseif(weft_choice)
    find_package(${package} ${ARGN} REQUIRED)
  endif()
  if(weft_choice AND ${package}_FOUND)
    set(WEFT_HAS_${feature} ON)
  endif()
endmacro()

find_package(Threads REQUIRED)
weft_find_optional(OPENMP OpenMP COMPONENTS C)
weft_find_optional(HWLOC Hwloc 2.3)
weft_find_optional(CUDA CUDAToolkit 12.5)
set_property(GLOBAL PROPERTY WEFT_HAS_CUDA ${WEFT_HAS_CUDA})

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra $<$<BOOL:${WEFT_WARNINGS_AS_ERRORS}>:-Werror>)
# An enclosing project that says nothing about optimisation would get none, and a very slow Weft.
if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
  add_compile_options($<$<CONFIG:>:-O2>)
endif()

# Unless it is told otherwise, clang computes values that it then discards, which can raise
# floating-point exceptions. Before version 16 it can be told so only on x86.
if(CMAKE_C_COMPILER_ID MATCHES Clang AND
    (CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" OR CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16))
  set(weft_true_exceptions -ffp-exception-behavior=maytrap)
endif()

# For code that is part of a library, or sees its internal headers. The compiler may neither fuse
# nor reorder arithmetic, whatever flags an enclosing project has: the bits are promised.
function(weft_internal target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -DWEFT_CONTRACTION_IS_OFF)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

# Completes a library of Weft's objects with the list of its spaces.
function(weft_list_spaces target has_cuda)
  weft_internal(${target})
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/backends/backends.c)
  target_compile_definitions(${target} PRIVATE
    WEFT_HAS_OPENMP=$<BOOL:${WEFT_HAS_OPENMP}> WEFT_HAS_CUDA=$<BOOL:${has_cuda}>)
  target_link_libraries(${target} PRIVATE ${weft_dependencies})
endfunction()

# A library that users link, as Weft::<export_name>.
function(weft_product target export_name)
  add_library(Weft::${export_name} ALIAS ${target})
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name} LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "$ORIGIN")
  # dlclose() would take the OpenMP runtime away from under its waiting threads.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
endfunction()

function(weft_print_summary)
  list(JOIN weft_instruction_sets ", " kernels)
  message(STATUS "Weft ${PROJECT_VERSION} (${CMAKE_BUILD_TYPE})")
  message(STATUS "  OpenMP space:     ${WEFT_HAS_OPENMP}")
  if(WEFT_HAS_CUDA)
    weft_find_architectures(architectures)
    list(JOIN architectures ", " architectures)
    message(STATUS "  CUDA space:       ON (${CUDAToolkit_VERSION}; for ${architectures})")
  else()
    message(STATUS "  CUDA space:       OFF")
  endif()
  message(STATUS "  hwloc:            ${WEFT_HAS_HWLOC}")
  message(STATUS "  kernels:          ${kernels}")
  message(STATUS "  shared libraries: ${BUILD_SHARED_LIBS}")
  message(STATUS "  tests:            ${WEFT_ENABLE_TESTS}")
  message(STATUS "  benchmarks:       ${WEFT_ENABLE_PERF_TESTS}")
endfunction()
