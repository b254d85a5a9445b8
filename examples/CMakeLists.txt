# The examples link the shared library, so they can use only what that exports.
foreach(name graph sobel spectrum spmv stereo)
  add_executable(${name}_example ${name}.c)
  target_link_libraries(${name}_example PRIVATE lockstep m)
endforeach()

if(LOCKSTEP_COMMAND)
  add_executable(demo demo.c demo_signal.c demo_stereo.c)
  target_link_libraries(demo PRIVATE lockstep_bench lockstep_io_static)
endif()
