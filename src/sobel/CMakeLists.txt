set(shared ../repack/definition.h definition/filters.h definition/results.h definition/pixel.h
           gpu/sizes.h gpu/arguments.cl)
lk_embed(lk_sobel_basic_text ${shared} gpu/basic.cl)
lk_embed(lk_sobel_tuned_text ${shared} gpu/block.cl gpu/load.cl gpu/filter.cl gpu/tuned.cl)

lk_add_part(lk_sobel plan.c setup.c arrays.c pieces.c cpu/body.c gpu/body.c gpu/lane.c gpu/shape.c
            lk_sobel_basic_text.c lk_sobel_tuned_text.c)
lk_add_vector_sources(lk_sobel_narrow SOURCES cpu/filter.c DEFINES SOBEL_NARROW)
lk_add_vector_sources(lk_sobel_wide SOURCES cpu/filter.c)
lk_add_vector_sources(lk_sobel_float SOURCES cpu/filter.c DEFINES SOBEL_FLOAT)
