add_library(runtime_support STATIC each_gpu.c shift.c support.c)
target_link_libraries(runtime_support PUBLIC lockstep_static PkgConfig::CMOCKA)
foreach(name array cache device gpu_build gpu_run pool repack)
  lk_add_test(${name} SOURCES test_${name}.c LIBRARIES runtime_support)
endforeach()

add_library(test_subjects STATIC subjects.c)
target_link_libraries(test_subjects PUBLIC lockstep_bench runtime_support)

add_library(counted_allocations OBJECT allocations.c)
foreach(function malloc calloc realloc posix_memalign free pthread_create)
  target_link_options(counted_allocations INTERFACE LINKER:--wrap=${function})
endforeach()

# The same tests, and some more, run on a mock NVIDIA driver. It is built against the real header.
find_path(CUDA_HEADERS cuda.h HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES include)
if(NOT CUDA_HEADERS)
  message(STATUS "No cuda.h: the tests on a mock CUDA driver are left out")
  return()
endif()
add_library(mock_cuda SHARED mock_cuda.c)
target_include_directories(mock_cuda SYSTEM PRIVATE ${CUDA_HEADERS})
set_target_properties(mock_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)
# The library's dlopen() finds the mock already loaded. An RPATH, unlike a RUNPATH, also wins
# against a real driver on LD_LIBRARY_PATH.
target_link_options(mock_cuda INTERFACE LINKER:--no-as-needed,--disable-new-dtags)
foreach(name cuda device gpu_build gpu_run)
  lk_add_test(mock_${name} SOURCES test_${name}.c LIBRARIES runtime_support mock_cuda)
  # NVIDIA's OpenCL would load the mock too.
  set_tests_properties(mock_${name} PROPERTIES
    ENVIRONMENT "OCL_ICD_VENDORS=/nonexistent;OCL_ICD_FILENAMES=/nonexistent")
endforeach()
