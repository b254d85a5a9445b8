# The examples link the shared library, so they can use only what that exports.
foreach(family sobel stereo)
  add_executable(${family}_example ${family}.c)
  target_link_libraries(${family}_example PRIVATE lockstep)
endforeach()

if(LOCKSTEP_COMMAND)
  add_executable(demo demo.c)
  target_link_libraries(demo PRIVATE lockstep_bench lockstep_io_static)
endif()
