# A project of its own, which links an installed Weft:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=<where Weft is installed>
cmake_minimum_required(VERSION 3.21)
project(WeftExamples LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_package(Weft 1.0 REQUIRED)

foreach(example first_batch precision_policies spectral_gradient)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE Weft::weft m)
endforeach()

file(GLOB sources sparse_solver/*.c)
add_executable(sparse_solver ${sources})
target_link_libraries(sparse_solver PRIVATE Weft::weft m)

foreach(example conjugate_gradient spectral_poisson)
  add_executable(${example} ${example}.c)
  weft_add_kernels(${example} ${example}.h)
endforeach()

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(element_solves element_solves.f90)
  weft_add_fortran(element_solves)
endif()

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_executable(global_sum global_sum.c)
  target_link_libraries(global_sum PRIVATE Weft::weft MPI::MPI_C)
endif()
