add_library(io_support OBJECT support.c)
target_link_libraries(io_support PUBLIC lockstep_io_static PkgConfig::CMOCKA)

foreach(name calibration cloud files graph jpeg matrix npy numbers plot plot_axis png pnm
             public_data tiff write)
  lk_add_test(io_${name} SOURCES ${name}.c LIBRARIES io_support PkgConfig::CODECS)
endforeach()
