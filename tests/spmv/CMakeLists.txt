# Each check on PoCL loads its kernels anew, so GPUs get only some of the cases here, and all of them
# in spmv_results. On a real one, run `agree spmv` by itself.
add_test(NAME spmv_agree_cpu COMMAND agree spmv cpu --random 30 1)
add_test(NAME spmv_agree_gpu COMMAND agree spmv core shape-no length-2049 reordered-f64)
set_tests_properties(spmv_agree_gpu PROPERTIES ENVIRONMENT LOCKSTEP_CACHE=/dev/null)

# The solution of -u'' = 2 between ends of 0 is t (1 - t).
add_test(NAME spmv_example COMMAND spmv_example)
set_tests_properties(spmv_example PROPERTIES PASS_REGULAR_EXPRESSION "in the middle: 0.250000")

add_library(spmv_support STATIC products.c)
target_link_libraries(spmv_support PUBLIC test_subjects)
foreach(name arguments helpers huge memory nvrtc plans results)
  lk_add_test(spmv_${name} SOURCES test_${name}.c LIBRARIES spmv_support)
endforeach()
target_link_libraries(test_spmv_memory PRIVATE counted_allocations)
