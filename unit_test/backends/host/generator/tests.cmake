# The generator, and the cache of its kernels.
set(generator backends/host/generator)
weft_add_suite(generated_variants ${generator}/variants weft_unsealed)
target_sources(test_generated_variants PRIVATE ${generator}/cases.c)
set_property(GLOBAL APPEND_STRING PROPERTY WEFT_HOST_SUITES "test_generated_variants\n")

# Runs GEMM's suites again with more settings, and through a launcher if one follows.
function(weft_repeat_suites suites suffix settings)
  foreach(suite ${suites})
    weft_add_test(gemm_${suite}_${suffix} ${ARGN} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:test_gemm_${suite}>)
    set_property(TEST gemm_${suite}_${suffix} APPEND PROPERTY ENVIRONMENT TEST_SETTINGS=${settings}
      $<$<BOOL:${CMAKE_CROSSCOMPILING}>:TEST_ISA=neon>)
  endforeach()
endfunction()

if(CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES "-fsanitize")
  set_property(TEST generated_variants APPEND PROPERTY ENVIRONMENT TEST_CASES=1500)
  weft_repeat_suites("bits;exceptions;forms;grouped;special" generated gemm_generate=1)
  return()
endif()
weft_repeat_suites("${gemm_suites}" generated gemm_generate=1)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|aarch64|arm64)$")
  return()
endif()
weft_add_suite(kernel_cache ${generator}/cache Weft::weft)
target_sources(test_kernel_cache PRIVATE ${generator}/refusal.c)
if(NOT WEFT_ENABLE_SLOW_TESTS)
  return()
endif()

add_executable(without_new_code ${generator}/without_new_code.c ${generator}/refusal.c)
target_include_directories(without_new_code PRIVATE .)
weft_repeat_suites("${gemm_suites}" compiled gemm_generate=0)
weft_repeat_suites("${gemm_suites}" refused gemm_generate=1 without_new_code)

find_program(VALGRIND valgrind)
if(VALGRIND)
  weft_repeat_suites(repeats under_valgrind gemm_generate=1 ${VALGRIND} --quiet --error-exitcode=1)
else()
  weft_add_skipped_test(gemm_repeats_under_valgrind valgrind)
endif()

# Every encoder is checked, whatever the machine.
find_program(X86_OBJDUMP x86_64-linux-gnu-objdump)
find_program(ARM_OBJDUMP aarch64-linux-gnu-objdump)
if(X86_OBJDUMP AND ARM_OBJDUMP)
  weft_add_suite(generated_encodings ${generator}/encodings weft_unsealed)
  target_sources(test_generated_encodings PRIVATE ${generator}/cases.c ${generator}/spell_neon.c ${generator}/spell_x86.c
    ../backends/host/gemm/generator/neon.c ../backends/host/gemm/generator/x86.c)
  target_compile_definitions(test_generated_encodings PRIVATE X86_OBJDUMP="${X86_OBJDUMP}" ARM_OBJDUMP="${ARM_OBJDUMP}")
else()
  weft_add_skipped_test(generated_encodings "objdump for x86-64 and for 64-bit Arm")
endif()
