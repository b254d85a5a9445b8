# The command. It links the libraries statically, so that it is one file and starts sooner.
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_library(cli OBJECT check.c devices.c files.c help.c main.c options.c progress.c report.c
                       bench.c bench_options.c bench_report.c
                       frames.c frames_report.c interrupt.c names.c
                       graph.c graph_cycles.c graph_json.c graph_options.c graph_outputs.c
                       graph_report.c graph_rows.c
                       signal.c signal_flow.c signal_input.c signal_options.c signal_report.c
                       sobel.c sobel_files.c sobel_options.c sobel_picture.c
                       spmv.c spmv_input.c spmv_options.c spmv_report.c
                       stereo.c stereo_folders.c stereo_inputs.c stereo_names.c stereo_options.c
                       stereo_outputs.c stereo_report.c stereo_rig.c)
target_link_libraries(cli PUBLIC lockstep_bench lockstep_io_static lockstep_static
                                 PkgConfig::JANSSON m)

add_executable(lockstep_command)
target_link_libraries(lockstep_command PRIVATE cli)
set_target_properties(lockstep_command PROPERTIES OUTPUT_NAME lockstep)

if(LOCKSTEP_TESTS)
  add_executable(lockstep_faulty ${PROJECT_SOURCE_DIR}/tests/command/faulty_run.c)
  target_link_libraries(lockstep_faulty PRIVATE cli)
  target_link_options(lockstep_faulty PRIVATE LINKER:--wrap=lk_stereo_run_maps,--wrap=lk_sobel_run
                      LINKER:--wrap=lk_spmv,--wrap=lk_closure_run,--wrap=lk_paths_run
                      LINKER:--wrap=lk_signal_stream_push,--wrap=lk_signal_stream_view)
  set_target_properties(lockstep_faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${PROJECT_BINARY_DIR}/tests)
endif()
