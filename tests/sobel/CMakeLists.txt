add_test(NAME sobel_agree COMMAND agree sobel)
# As for stereo, PoCL's own cache is the quicker.
set_tests_properties(sobel_agree PROPERTIES ENVIRONMENT LOCKSTEP_CACHE=/dev/null)
add_test(NAME sobel_agree_random COMMAND agree sobel cpu random --random 200 1)
add_test(NAME sobel_example COMMAND sobel_example)
set_tests_properties(sobel_example PROPERTIES PASS_REGULAR_EXPRESSION
                                              "left edge: dx 1020, right edge: dx -1020")

foreach(name arguments nvrtc results streams)
  lk_add_test(sobel_${name} SOURCES test_${name}.c LIBRARIES runtime_support)
endforeach()
target_link_libraries(test_sobel_arguments PRIVATE counted_allocations)
