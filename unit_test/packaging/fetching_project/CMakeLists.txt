# A project that builds Weft as a part of itself.
cmake_minimum_required(VERSION 3.21)
project(Fetching LANGUAGES C)

include(FetchContent)
FetchContent_Declare(Weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG main)
FetchContent_MakeAvailable(Weft)

set(examples ${weft_SOURCE_DIR}/examples)
add_executable(first_batch ${examples}/first_batch.c)
target_link_libraries(first_batch PRIVATE Weft::weft)
add_executable(conjugate_gradient ${examples}/conjugate_gradient.c)
weft_add_kernels(conjugate_gradient ${examples}/conjugate_gradient.h)
