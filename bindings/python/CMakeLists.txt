# The Python package. `pip install` builds it through pyproject.toml.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources extension/*.c)
add_library(weft_python_objects OBJECT ${sources})
weft_internal(weft_python_objects)
target_compile_definitions(weft_python_objects PRIVATE Py_LIMITED_API=0x030b0000)
target_link_libraries(weft_python_objects PRIVATE Python::Module)

# Makes <folder>/weft a package that runs on `library`. It exports only the module's entry, so a static
# Weft inside it never meets another in the same process.
function(weft_add_python_package target folder library)
  add_library(${target} MODULE $<TARGET_OBJECTS:weft_python_objects>)
  target_link_libraries(${target} PRIVATE ${library})
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME _weft SUFFIX .abi3.so
    LIBRARY_OUTPUT_DIRECTORY ${folder}/weft)
  file(MAKE_DIRECTORY ${folder}/weft)
  file(GLOB modules CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/weft/*.py)
  foreach(module IN LISTS modules)
    get_filename_component(name ${module} NAME)
    file(CREATE_LINK ${module} ${folder}/weft/${name} SYMBOLIC)
  endforeach()
endfunction()

weft_add_python_package(weft_python ${PROJECT_BINARY_DIR}/python weft)
if(SKBUILD) # The libraries that it needs may lie outside the loader's path, as a conda's do.
  set_property(TARGET weft_python PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS weft_python LIBRARY DESTINATION weft)
endif()
