# The library, static and shared, from the same objects. Each folder adds its parts.
add_library(lockstep_static STATIC)
add_library(lockstep SHARED)
add_library(lockstep::static ALIAS lockstep_static)
add_library(lockstep::lockstep ALIAS lockstep)
set_target_properties(lockstep_static PROPERTIES OUTPUT_NAME lockstep)
# The pool's threads run the library's code until the process ends, so it is never unloaded.
target_link_options(lockstep PRIVATE LINKER:-z,nodelete)
set_target_properties(lockstep PROPERTIES VERSION ${PROJECT_VERSION}
                                          SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library lockstep lockstep_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE pthread m ${CMAKE_DL_LIBS})
endforeach()

function(lk_add_part name)
  add_library(${name} OBJECT ${ARGN})
  target_sources(lockstep PRIVATE $<TARGET_OBJECTS:${name}>)
  target_sources(lockstep_static PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

foreach(folder core cpu gpu device repack depth graph signal sobel spmv stereo)
  add_subdirectory(${folder})
endforeach()
