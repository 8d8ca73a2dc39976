# weft_add_fortran(target) lets a target `use weft`. A compiled module suits one compiler only, so it is
# built here, once, with the project's own.
function(weft_add_fortran target)
  if(NOT CMAKE_Fortran_COMPILER_LOADED OR NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "weft_add_fortran(${target}) needs C and Fortran among the project's LANGUAGES")
  endif()
  if(NOT TARGET weft_fortran)
    get_property(source GLOBAL PROPERTY WEFT_FORTRAN_DIR)
    set(modules "${CMAKE_CURRENT_BINARY_DIR}/weft_modules")
    add_library(weft_fortran STATIC "${source}/weft_binding.f90" "${source}/weft.f90"
      "${source}/weft_array.c")
    get_filename_component(compiler_dir "${CMAKE_Fortran_COMPILER}" DIRECTORY)
    find_file(WEFT_FORTRAN_BINDING ISO_Fortran_binding.h REQUIRED NO_DEFAULT_PATH
      PATHS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
      "${compiler_dir}/.." PATH_SUFFIXES include include/flang DOC "The Fortran compiler's own header")
    set_property(SOURCE "${source}/weft_array.c" PROPERTY
      COMPILE_DEFINITIONS "WEFT_FORTRAN_BINDING=\"${WEFT_FORTRAN_BINDING}\"")
    set_target_properties(weft_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}"
      POSITION_INDEPENDENT_CODE ON)
    target_include_directories(weft_fortran INTERFACE "$<BUILD_INTERFACE:${modules}>")
    target_link_libraries(weft_fortran PUBLIC Weft::weft)
  endif()
  weft_link(${target} weft_fortran)
endfunction()
