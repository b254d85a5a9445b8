# Compiles a source once for each vector instruction set of the target processor.
# src/cpu/isa.c tests at run time for what these flags allow.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(LK_ISAS sse42 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(LK_ISAS neon)
endif()
set(LK_FLAGS_sse42 -msse4.2 -mpopcnt)
set(LK_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mfma -mlzcnt) # every CPU with BMI2 has LZCNT
set(LK_FLAGS_avx512 ${LK_FLAGS_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)

# lk_add_vector_sources(NAME SOURCES file... [DEFINES definition...])
function(lk_add_vector_sources name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEFINES" ${ARGN})
  foreach(isa IN LISTS LK_ISAS)
    lk_add_part(${name}_${isa} ${ARG_SOURCES})
    target_compile_options(${name}_${isa} PRIVATE ${LK_FLAGS_${isa}})
    target_compile_definitions(${name}_${isa} PRIVATE LK_ISA_SUFFIX=${isa} ${ARG_DEFINES})
  endforeach()
endfunction()
