# PoCL takes seconds over the program for each arithmetic and type of array, so GPUs get only some
# of the cases. On a real one, run `agree closure` and `agree paths` by themselves.
foreach(family closure paths)
  if(LOCKSTEP_SANITIZE)
    add_test(NAME ${family}_agree_cpu COMMAND agree ${family} cpu core random --random 20 1)
  else()
    add_test(NAME ${family}_agree_cpu COMMAND agree ${family} cpu --random 10 1)
  endif()
  add_test(NAME ${family}_agree_gpu COMMAND agree ${family} basic tuned core)
  set_tests_properties(${family}_agree_gpu PROPERTIES ENVIRONMENT LOCKSTEP_CACHE=/dev/null)
endforeach()

add_test(NAME graph_example COMMAND graph_example)
set_tests_properties(graph_example PROPERTIES PASS_REGULAR_EXPRESSION
  "11 pairs .* 2 stops .*harbour > market > island > lighthouse > reef: 70 minutes")

add_library(graph_support STATIC oracle.c solving.c)
target_link_libraries(graph_support PUBLIC test_subjects)
foreach(name arguments closure compare memory paths ranges resident)
  lk_add_test(graph_${name} SOURCES test_${name}.c LIBRARIES graph_support)
endforeach()
target_link_libraries(test_graph_memory PRIVATE counted_allocations)

if(TARGET mock_cuda)
  lk_add_test(graph_mock SOURCES test_mock.c LIBRARIES graph_support mock_cuda)
endif()
