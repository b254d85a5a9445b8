# Embeds kernel sources in the library.
#
# lk_embed(SYMBOL file...) generates SYMBOL.c in the current binary folder, which defines
# `const char SYMBOL[]` as the files' text. #line directives keep compiler logs pointing at them.
function(lk_embed symbol)
  set(elements "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    string(REGEX REPLACE "." "'\\0', " line "#line 1 \"${name}\"")
    string(APPEND elements "${line}'\\n',\n#embed \"${file}\" suffix(,)\n")
  endforeach()
  file(CONFIGURE OUTPUT ${symbol}.c CONTENT "const char @symbol@[] = {\n@elements@0};\n" @ONLY)
endfunction()
