set(shared definition/numbers.h gpu/sizes.h gpu/arguments.cl)
lk_embed(lk_spmv_rows_text ${shared} definition/row.h gpu/rows.cl)
lk_embed(lk_spmv_slices_text ${shared} slices/format.h slices/parts.h gpu/form.h gpu/cursor.cl
         gpu/sums.cl gpu/slices.cl)

lk_add_part(lk_spmv
  plan.c setup.c source.c validate.c store.c compare.c pattern.c group.c sort.c values.c
  slices/arena.c slices/columns.c slices/fill.c slices/layout.c slices/ranks.c slices/segments.c
  slices/slices.c   cpu/body.c gpu/body.c gpu/rows.c gpu/shape.c gpu/slices.c gpu/stacks.c
  lk_spmv_rows_text.c lk_spmv_slices_text.c)

function(add_kernels type double parts)
  set(defines SPMV_TYPE=${type} SPMV_DOUBLE=${double} SPMV_PARTS=${parts})
  lk_add_part(lk_spmv_rows_${type} cpu/rows.c)
  target_compile_definitions(lk_spmv_rows_${type} PRIVATE ${defines})
  lk_add_vector_sources(lk_spmv_${type} SOURCES cpu/slices.c DEFINES ${defines})
endfunction()
add_kernels(f32 0 1)
add_kernels(f64 1 1)
add_kernels(c64 0 2)
add_kernels(c128 1 2)
