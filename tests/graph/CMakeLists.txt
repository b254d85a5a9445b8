# PoCL takes seconds over the program for each arithmetic and type of array, so GPUs get only some
# of the cases. On a real one, run `agree closure` and `agree paths` by themselves.
foreach(family closure paths)
  if(LOCKSTEP_SANITIZE)
    add_test(NAME ${family}_agree_cpu COMMAND agree ${family} cpu core random --random 20 1)
  else()
    add_test(NAME ${family}_agree_cpu COMMAND agree ${family} cpu --random 30 1)
  endif()
  add_test(NAME ${family}_agree_gpu COMMAND agree ${family} basic tuned core)
  set_tests_properties(${family}_agree_gpu PROPERTIES ENVIRONMENT LOCKSTEP_CACHE=/dev/null)
endforeach()
