find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# lk_add_test(NAME SOURCES file... [LIBRARIES target...]) adds the cmocka program test_NAME.
function(lk_add_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test_${name} PRIVATE ${ARG_LIBRARIES} lockstep_static PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(runtime)
add_subdirectory(signal)
add_subdirectory(sobel)
add_subdirectory(stereo)
if(LOCKSTEP_COMMAND)
  add_subdirectory(io)
endif()

# A tone of amplitude 0.5, over Hann's 1.5 bins of 2 kHz.
add_test(NAME spectrum_example COMMAND spectrum_example)
set_tests_properties(spectrum_example PROPERTIES PASS_REGULAR_EXPRESSION
                                                 "peak: -40.8 dB/Hz at 300000 Hz")
