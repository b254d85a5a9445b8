# Embeds kernel sources in the library.
#
# lk_embed(SYMBOL file...) generates SYMBOL.c in the current binary folder, which defines
# `const char SYMBOL[]` as the files' text. #line directives keep compiler logs pointing at them.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(lk_embed symbol)
    list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
    add_custom_command(
      OUTPUT ${symbol}.c
      COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} "-DFILES=${files}" -DROOT=${PROJECT_SOURCE_DIR}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
  endfunction()
  return()
endif()

foreach(file IN LISTS FILES)
  file(READ ${file} contents)
  file(RELATIVE_PATH name ${ROOT} ${file})
  string(APPEND text "#line 1 \"${name}\"\n${contents}")
endforeach()
string(HEX "${text}" hex)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${SYMBOL}.c "const char ${SYMBOL}[] = {${bytes}0};\n")
