# weft_add_kernels() in the shapes that projects have. scripts/installed.sh builds and runs it.
cmake_minimum_required(VERSION 3.21)
project(Outside LANGUAGES C)
find_package(Weft REQUIRED)

string(APPEND CMAKE_C_FLAGS " -DFROM_FLAGS=1,2")
add_compile_options(-DFROM_OPTIONS=3)
add_compile_definitions(WITH_COMMA=4,5 $<$<COMPILE_LANGUAGE:C>:FOR_C=6>)
add_subdirectory(library)

add_executable(outside main.c)
target_link_libraries(outside PRIVATE Weft::weft as_static as_shared as_object)
