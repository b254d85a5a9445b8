# The Python package. A wheel gets the extension by installation; any other build also has the
# whole package under python/ in its folder, for PYTHONPATH.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

set(sources array.c batch.c call.c depth.c devices.c frames.c graph_arrays.c graph_plan.c
            graph_run.c graph_search.c inputs.c module.c options.c overlap.c plans.c
            report.c samples.c shapes.c view.c signal.c signal_call.c signal_keywords.c
            signal_stream.c sobel.c spmv_arrays.c spmv_call.c spmv_plan.c spmv_run.c stereo.c)
list(TRANSFORM sources PREPEND extension/)
# Calibrations and clouds are the part of io/ that needs no codec, and so can be in a wheel.
set(formats calibration.c calibration_rig.c image.c input.c number.c output.c ply.c tens.c)
list(TRANSFORM formats PREPEND ${PROJECT_SOURCE_DIR}/io/)
add_library(lockstep_python_formats STATIC ${formats})
target_link_libraries(lockstep_python_formats PUBLIC lockstep_static)

add_library(lockstep_python MODULE ${sources})
target_compile_definitions(lockstep_python PRIVATE Py_LIMITED_API=0x030B0000)
# Rows of a table leave out the members that they do not use.
target_compile_options(lockstep_python PRIVATE -Wno-missing-field-initializers)
target_link_libraries(lockstep_python PRIVATE lockstep_python_formats Python::Module)
# The library's names stay inside, so that another copy of it can share the process.
target_link_options(lockstep_python PRIVATE LINKER:--exclude-libs,ALL,-z,nodelete)
set(package ${CMAKE_CURRENT_BINARY_DIR}/lockstep)
set_target_properties(lockstep_python PROPERTIES
  PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS lockstep_python DESTINATION lockstep)
else()
  file(GLOB modules CONFIGURE_DEPENDS lockstep/*.py)
  file(MAKE_DIRECTORY ${package})
  foreach(module IN LISTS modules)
    cmake_path(GET module FILENAME name)
    file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
