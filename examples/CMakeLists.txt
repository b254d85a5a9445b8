# The example links the shared library, so it can use only what that exports.
add_executable(stereo_example stereo.c)
target_link_libraries(stereo_example PRIVATE lockstep)

if(LOCKSTEP_COMMAND)
  add_executable(demo demo.c)
  target_link_libraries(demo PRIVATE lockstep_bench lockstep_io_static)
endif()
