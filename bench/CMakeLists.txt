set(SUITE suite.c suite_mesh.c suite_rows.c)

# The table of cases and the harness that checks and times them. It needs no codec.
add_library(lockstep_bench STATIC case.c check.c closure.c compare.c frame.c graph.c graph_cases.c
                                  graph_inputs.c graph_invent.c guarded.c measure.c paths.c scene.c
                                  signal.c signal_cases.c signal_inputs.c sobel.c sobel_cases.c
                                  spmv.c spmv_cases.c spmv_inputs.c spmv_vectors.c stereo.c
                                  stereo_cases.c stereo_inputs.c target.c ${SUITE})
target_include_directories(lockstep_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(lockstep_bench PUBLIC lockstep_static m)

# It needs no test library and so is always built: for another processor, or a bare GPU host.
add_executable(agree ${PROJECT_SOURCE_DIR}/tests/agree.c)
target_link_libraries(agree PRIVATE lockstep_bench)

# The scene and loops of runs, for peers.py to load.
add_library(lockstep_peers MODULE npp.c repeat.c scene.c sparse.c ${SUITE})
target_include_directories(lockstep_peers PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(lockstep_peers PRIVATE lockstep_static m)

# The signal family's peer on a CPU. Nothing else links these libraries, which are under the GPL.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(CHAIN QUIET IMPORTED_TARGET fftw3f volk)
endif()
if(CHAIN_FOUND)
  add_library(lockstep_chain MODULE cpu_chain.c)
  target_link_libraries(lockstep_chain PRIVATE PkgConfig::CHAIN)
endif()
