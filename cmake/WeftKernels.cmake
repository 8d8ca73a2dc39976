# weft_add_kernels(<target> <header>...)
#
# Says that the target's sources include these headers of kernels. It gives the target the flags that
# kernels need. If Weft has the CUDA space, it also has nvcc compile the headers, with the target's
# include directories and definitions, and links the result. Call it in the target's own directory.
# Link an object library by its name: $<TARGET_OBJECTS> leaves out the device code.
#
#   WEFT_CUDA_ARCHITECTURES   auto, native, or compute capabilities such as "80;90"
#   WEFT_NVCC_OPTIONS         more options for nvcc, such as "-ccbin=g++-12;-lineinfo"
#   WEFT_ENABLE_CUDA          OFF leaves CUDA out; ON makes a missing nvcc an error
include_guard(GLOBAL)

set(WEFT_CUDA_ARCHITECTURES auto CACHE STRING "GPUs to compile kernels for: auto, native or a list")
set(WEFT_NVCC_OPTIONS "" CACHE STRING "More options for nvcc")
# A short loop that straddles a fetch boundary can run at half speed. Stack probes keep a team
# member's large frame from stepping over its guard pages. With contraction, the bits would differ
# between instruction sets.
set(WEFT_KERNEL_OPTIONS
  -fopenmp-simd -DWEFT_HAS_OMP_SIMD -ftree-vectorize -falign-loops=32 -fno-math-errno
  -fstack-clash-protection -ffp-contract=off -DWEFT_CONTRACTION_IS_OFF
  CACHE INTERNAL "")

# Sets `source` to a file that includes all the headers given so far for the target, or to nothing if
# an earlier call has made that file.
function(weft_gather_kernels target extension source)
  get_target_property(earlier ${target} WEFT_KERNEL_HEADERS)
  foreach(header IN LISTS ARGN)
    get_filename_component(header "${header}" ABSOLUTE)
    set_property(TARGET ${target} APPEND PROPERTY WEFT_KERNEL_HEADERS "${header}")
  endforeach()
  string(MAKE_C_IDENTIFIER "weft_cuda_${target}" name)
  set(${source} "" PARENT_SCOPE)
  if(earlier)
    return()
  endif()
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels.${extension}")
  set(headers "$<REMOVE_DUPLICATES:$<TARGET_PROPERTY:${target},WEFT_KERNEL_HEADERS>>")
  file(GENERATE OUTPUT "${file}"
    CONTENT "#define WEFT_DEVICE_PASS\n#include \"$<JOIN:${headers},\"\n#include \">\"\n")
  target_compile_definitions(${target} PRIVATE WEFT_CUDA_UNIT=${name})
  set(${source} "${file}" PARENT_SCOPE)
endfunction()

# Both compilers must see one struct, so nvcc's preprocessor gets every -D, -U and -I that the target's
# C files do, or its C++ files in a project without C. They go in a file, which keeps their commas.
function(weft_write_preprocessor_options target file)
  set(language CXX)
  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
  endif()
  separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_FLAGS}")
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER "${configuration}" upper)
    separate_arguments(own UNIX_COMMAND "${CMAKE_${language}_FLAGS_${upper}}")
    list(FILTER own INCLUDE REGEX "^-[DUI].")
    list(TRANSFORM own REPLACE ".+" "$<$<CONFIG:${configuration}>:\\0>")
    list(APPEND configured ${own})
  endforeach()
  list(FILTER flags INCLUDE REGEX "^-[DUI].")
  if(CMAKE_INCLUDE_CURRENT_DIR)
    list(PREPEND flags "-I${CMAKE_CURRENT_BINARY_DIR}" "-I${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  set(all "-D$<JOIN:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,;-D>"
    "-I$<JOIN:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,;-I>" ${flags} ${configured}
    "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  # A comma in a flag would end an argument of the expression around it, but not a property's value.
  set_property(TARGET ${target} PROPERTY WEFT_PREPROCESSOR_OPTIONS "${all}")
  set(chosen "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},WEFT_PREPROCESSOR_OPTIONS>>")
  file(GENERATE OUTPUT "${file}" CONTENT "'$<JOIN:$<FILTER:${chosen},INCLUDE,^-[DUI].>,'\n'>'\n"
    CONDITION $<COMPILE_LANGUAGE:${language}> TARGET ${target})
endfunction()

# Sets `result` to the compute capabilities that WEFT_CUDA_ARCHITECTURES stands for, from the oldest.
function(weft_find_architectures result)
  string(TOLOWER "${WEFT_CUDA_ARCHITECTURES}" wanted)
  string(STRIP "${wanted}" wanted)
  if(wanted STREQUAL "auto") # A GPU also runs the code of an earlier one of its major version.
    set(wanted 75 80 90)
    if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
      list(APPEND wanted 100 120)
    endif()
  elseif(wanted STREQUAL "native") # Where there is no GPU, nvcc's own -arch=native builds for a T4.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
      OUTPUT_VARIABLE wanted RESULT_VARIABLE failure ERROR_QUIET)
    if(failure OR NOT wanted MATCHES "^[0-9]")
      message(FATAL_ERROR "WEFT_CUDA_ARCHITECTURES is \"native\", but nvidia-smi finds no GPU here; "
        "use \"auto\", or name the GPUs, as in \"80;90\"")
    endif()
  elseif(NOT wanted MATCHES "^((sm_)?[0-9]+\\.?[0-9][a-z]?[ ,;]*)+$")
    message(FATAL_ERROR "WEFT_CUDA_ARCHITECTURES is \"${WEFT_CUDA_ARCHITECTURES}\"; "
      "use \"auto\", \"native\", or compute capabilities such as \"80;90\"")
  endif()
  string(REPLACE "." "" wanted "${wanted}")
  string(REGEX MATCHALL "[0-9]+[a-z]?" architectures "${wanted}")
  list(REMOVE_DUPLICATES architectures)
  list(SORT architectures COMPARE NATURAL)
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

# Appends nvcc's options for those GPUs to the list `result`. Making PTX takes most of nvcc's time, so
# GPUs share that of the oldest among them. They are divided only at the remaining arguments, which
# are the capabilities that bring instructions which the source uses. PTX with a letter, such as 90a,
# suits no other GPU.
function(weft_list_architectures result)
  weft_find_architectures(architectures)
  set(shared 0)
  set(for_newer "")
  foreach(architecture IN LISTS architectures)
    set(ptx ${architecture})
    if(architecture MATCHES "^[0-9]+$")
      foreach(division 1 ${ARGN})
        if(shared LESS division AND architecture GREATER_EQUAL division)
          set(shared ${architecture})
        endif()
      endforeach()
      set(ptx ${shared})
      # Any GPU that can run one file's PTX must be able to run every file's.
      list(FILTER for_newer EXCLUDE REGEX "compute_(7[0-9]|${ptx})$")
      list(APPEND for_newer -gencode=arch=compute_${ptx},code=compute_${ptx})
    endif()
    list(APPEND ${result} -gencode=arch=compute_${ptx},code=sm_${architecture})
  endforeach()
  set(${result} ${${result}} ${for_newer} PARENT_SCOPE)
endfunction()

# nvcc is a custom command, so that a project in C need not enable CMake's CUDA language. The
# remaining arguments are for weft_list_architectures.
function(weft_add_nvcc_command target source)
  set(options -std=c++17 -O3 -Xcompiler=-fPIC,-fvisibility=hidden,-fno-exceptions,-fno-threadsafe-statics
    -fmad=false -Xfatbin=-compress-all -DWEFT_DEVICE_PASS=)
  weft_list_architectures(options ${ARGN})
  if(WEFT_WARNINGS_AS_ERRORS)
    list(APPEND options -Werror=all-warnings -Xptxas=--warning-as-error)
    if(NOT options MATCHES "code=sm_12[0-9]") # where four of Weft's kernels spill a few words
      list(APPEND options -Xptxas=--warn-on-spills)
    endif()
  endif()
  get_filename_component(name "${source}" NAME)
  set(stem "${target}_${name}.$<CONFIG>")
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${stem}.o")
  weft_write_preprocessor_options(${target} "${CMAKE_CURRENT_BINARY_DIR}/${stem}.options")
  # nvcc does not escape the name of a rule's target, so it is given one with no folder in it.
  add_custom_command(OUTPUT "${object}"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${options} ${WEFT_NVCC_OPTIONS} -Xcompiler=@${stem}.options
      -MD -MF ${stem}.d -MT ${stem}.o -c "${source}" -o ${stem}.o
    DEPENDS "${source}" "${CMAKE_CURRENT_BINARY_DIR}/${stem}.options"
    DEPFILE "${CMAKE_CURRENT_BINARY_DIR}/${stem}.d" VERBATIM COMMENT "Compiling ${name} with nvcc")
  target_sources(${target} PRIVATE "${object}")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "OBJECT_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:${object}>")
  endif()
  weft_link(${target} CUDA::cudart_static)
endfunction()

# target_link_libraries(PRIVATE), which a target that uses that command's plain form would refuse.
function(weft_link target library)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${library}>)
  endif()
endfunction()

function(weft_compile_kernels_for_cuda target)
  weft_gather_kernels(${target} cu source ${ARGN})
  if(source)
    weft_add_nvcc_command(${target} "${source}" 80)
  endif()
endfunction()

function(weft_add_kernels target)
  if(NOT TARGET ${target} OR NOT ARGN)
    message(FATAL_ERROR "weft_add_kernels takes a target that exists, and then its kernels' headers")
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${WEFT_KERNEL_OPTIONS}>")
  weft_link(${target} Weft::weft)
  weft_link(${target} m)

  get_property(weft_has_cuda GLOBAL PROPERTY WEFT_HAS_CUDA)
  string(TOUPPER "${WEFT_ENABLE_CUDA}" choice)
  if(choice STREQUAL "")
    set(choice AUTO)
  endif()
  if(weft_has_cuda AND choice)
    find_package(CUDAToolkit QUIET)
    if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
      weft_compile_kernels_for_cuda(${target} ${ARGN})
      return()
    endif()
    message(STATUS "The kernels of ${target} will run on the host only: nvcc was not found")
  endif()
  if(choice AND NOT choice STREQUAL "AUTO")
    message(FATAL_ERROR "WEFT_ENABLE_CUDA is ${WEFT_ENABLE_CUDA}, but this needs both nvcc (see "
      "CUDAToolkit_ROOT) and a Weft that was built with CUDA")
  endif()
endfunction()
