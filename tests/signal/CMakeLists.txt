# Each size and format is a build of seconds on PoCL, so GPUs get only some of the cases. On a real
# one, run `agree signal` by itself.
if(LOCKSTEP_SANITIZE)
  add_test(NAME signal_agree_cpu COMMAND agree signal cpu core power random --random 30 1)
  add_test(NAME signal_agree_gpu COMMAND agree signal tuned core-smoke)
else()
  add_test(NAME signal_agree_cpu COMMAND agree signal cpu --random 100 1)
  add_test(NAME signal_agree_gpu COMMAND agree signal core)
endif()
set_tests_properties(signal_agree_gpu PROPERTIES ENVIRONMENT LOCKSTEP_CACHE=/dev/null)

# A tone of amplitude 0.5, over Hann's 1.5 bins of 2 kHz.
add_test(NAME spectrum_example COMMAND spectrum_example)
set_tests_properties(spectrum_example PROPERTIES PASS_REGULAR_EXPRESSION
                                                 "peak: -40.8 dB/Hz at 300000 Hz")

add_library(signal_support STATIC samples.c)
target_include_directories(signal_support PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(signal_support PUBLIC runtime_support)
foreach(name arguments edges host names nvrtc results streams)
  lk_add_test(signal_${name} SOURCES test_${name}.c LIBRARIES signal_support)
endforeach()
target_link_libraries(test_signal_host PRIVATE counted_allocations)
