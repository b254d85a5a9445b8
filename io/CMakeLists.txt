# The file formats, static and shared, from the same objects.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL libpng libisal libjpeg libexif
                  libtiff-4>=4.5 jansson sndfile libarchive)

add_library(io OBJECT calibration.c calibration_rig.c colours.c image.c input.c jpeg.c jpeg_write.c
                      npy.c output.c pfm.c ply.c png.c png_rows.c png_write.c pnm.c read.c samples.c
                      shade.c tiff.c tiff_file.c tiff_write.c words.c write.c writer.c y4m.c)
target_sources(io PRIVATE plot/axis.c plot/canvas.c plot/levels.c plot/margins.c plot/plot.c
                          plot/text.c)
target_sources(io PRIVATE csv.c decimal.c npy_header.c npy_samples.c recording.c recording_name.c
                          recording_read.c sigmf.c sigmf_files.c signal_writer.c source.c tar.c
                          wav.c)
target_sources(io PRIVATE number.c stream.c stream_archive.c stream_gzip.c table.c tens.c text.c
                          market.c market_entries.c market_expand.c market_header.c printing.c
                          shortest.c vector.c vector_npy.c vector_text.c vector_write.c)
target_sources(io PRIVATE npy_values.c graph/cells.c graph/columns.c graph/dimacs.c graph/doubts.c graph/edges.c
                          graph/file.c graph/labels.c graph/layout.c graph/matrices.c graph/names.c
                          graph/numbering.c graph/order.c graph/pairs.c graph/rows.c graph/weights.c
                          graph/writer.c)
target_link_libraries(io PRIVATE PkgConfig::CODECS)

add_library(lockstep_io_static STATIC $<TARGET_OBJECTS:io>)
target_link_libraries(lockstep_io_static PUBLIC lockstep_static PRIVATE PkgConfig::CODECS m)
set_target_properties(lockstep_io_static PROPERTIES OUTPUT_NAME lockstep_io)

add_library(lockstep_io SHARED $<TARGET_OBJECTS:io>)
add_library(lockstep::io ALIAS lockstep_io)
target_link_libraries(lockstep_io PUBLIC lockstep PRIVATE PkgConfig::CODECS m)
# It may use only what the library exports, which the static one would not show.
target_link_options(lockstep_io PRIVATE LINKER:--no-undefined)
set_target_properties(lockstep_io PROPERTIES VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR})
