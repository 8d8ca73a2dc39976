# A project of its own, which links an installed Weft:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=<where Weft is installed>
cmake_minimum_required(VERSION 3.21)
project(WeftExamples LANGUAGES C)

find_package(Weft 0.1 REQUIRED)

foreach(example first_batch spectral_gradient)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE Weft::weft m)
endforeach()
