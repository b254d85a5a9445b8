add_test(NAME stereo_agree COMMAND agree stereo)
# PoCL has a cache of its own, and asking it for a binary to put in ours doubles a build's time.
set_tests_properties(stereo_agree PROPERTIES ENVIRONMENT LOCKSTEP_CACHE=/dev/null)
add_test(NAME stereo_agree_random COMMAND agree stereo cpu random --random 60 1)
add_test(NAME stereo_example COMMAND stereo_example)
set_tests_properties(stereo_example PROPERTIES PASS_REGULAR_EXPRESSION "centre: 7\n")

add_library(stereo_support STATIC pair.c)
target_link_libraries(stereo_support PUBLIC lockstep_bench runtime_support)
foreach(name arguments harness host maps nvrtc resident score sgm steps)
  lk_add_test(stereo_${name} SOURCES test_${name}.c LIBRARIES stereo_support)
endforeach()
target_link_libraries(test_stereo_host PRIVATE counted_allocations)
