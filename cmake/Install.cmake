# `cmake --install`: headers, libraries, the command, a CMake package and pkg-config files. All find
# each other by relative paths, so the prefix can be chosen at installation, or moved after it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries lockstep lockstep_static)
set(packages lockstep)
set_target_properties(lockstep_static PROPERTIES EXPORT_NAME static)
if(LOCKSTEP_COMMAND)
  list(APPEND libraries lockstep_io)
  list(APPEND packages lockstep_io)
  set_target_properties(lockstep_io PROPERTIES EXPORT_NAME io INSTALL_RPATH $ORIGIN)
  install(TARGETS lockstep_command)
else()
  set(without_io PATTERN io.h EXCLUDE PATTERN plot.h EXCLUDE PATTERN recording.h EXCLUDE
                 PATTERN matrix.h EXCLUDE PATTERN graph_file.h EXCLUDE)
endif()
install(DIRECTORY include/ TYPE INCLUDE ${without_io})
install(TARGETS ${libraries} EXPORT lockstep INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lockstep)
install(EXPORT lockstep NAMESPACE lockstep:: FILE lockstep-config.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(lockstep-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lockstep-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(package IN LISTS packages)
  configure_file(cmake/${package}.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
