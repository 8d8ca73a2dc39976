set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# It lists the settings from the library's own table.
add_executable(weft-info info/main.c info/machine.c info/variables.c ../core/space/settings.c)
weft_internal(weft-info)
target_compile_definitions(weft-info PRIVATE WEFT_HAS_HWLOC=$<BOOL:${WEFT_HAS_HWLOC}>)
target_link_libraries(weft-info PRIVATE Weft::weft $<$<BOOL:${WEFT_HAS_HWLOC}>:Hwloc::hwloc>)

add_executable(weft-tune tune/log.c tune/main.c tune/shapes.c tune/trials.c)
target_link_libraries(weft-tune PRIVATE Weft::weft m)

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(weft-info weft-tune PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}")
