set(common definition/team.h gpu/codes.h gpu/common.cl)
lk_embed(lk_graph_survey_text ${common} gpu/survey.cl)
lk_embed(lk_graph_closure_text ${common} definition/bits.h definition/agenda.h definition/spread.h
         gpu/warshall.cl gpu/closure.cl)
lk_embed(lk_graph_paths_text ${common} definition/lengths.h definition/trace.h gpu/rows.cl
         gpu/floyd.cl gpu/search.cl)

lk_add_part(lk_graph
  components.c edges.c input.c lists.c request.c room.c walk.c
  closure/blocked.c closure/compare.c closure/condense.c closure/counts.c
  closure/edges.c closure/plan.c closure/queries.c
  closure/rows.c
  paths/arithmetic.c paths/blocked.c paths/clusters.c paths/compare.c
  paths/method.c paths/pairs.c paths/search.c paths/plan.c paths/potentials.c paths/rows.c
  paths/weights.c
  gpu/closure.c gpu/context.c gpu/floyd.c gpu/paths.c gpu/survey.c
  lk_graph_survey_text.c lk_graph_closure_text.c lk_graph_paths_text.c)

# Each of these is built for every instruction set, and once more without any, for the reference.
function(add_kernels name)
  cmake_parse_arguments(ARG "" "" "SOURCES;DEFINES" ${ARGN})
  lk_add_vector_sources(${name} ${ARGN})
  lk_add_part(${name}_plain ${ARG_SOURCES})
  target_compile_definitions(${name}_plain PRIVATE LK_ISA_SUFFIX=plain GRAPH_PLAIN ${ARG_DEFINES})
endfunction()
add_kernels(lk_graph_rows SOURCES cpu/numbers.c cpu/bits.c)
foreach(type i16 i32 f32 f64)
  string(TOUPPER ${type} upper)
  add_kernels(lk_graph_${type} SOURCES cpu/lengths.c DEFINES GRAPH_${upper} GRAPH_TYPE=${type})
endforeach()
