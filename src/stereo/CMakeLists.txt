set(shared definition/frame.h definition/steps.h definition/regions.h definition/edges.h
           definition/sgm.h definition/median.h definition/fill.h definition/passes.h
           gpu/arguments.cl)
lk_embed(lk_stereo_basic_text ${shared} gpu/basic.cl)
lk_embed(lk_stereo_match_text ${shared} gpu/sizes.h gpu/prepare.cl gpu/sums.cl gpu/scan.cl
         gpu/match.cl)
lk_embed(lk_stereo_encode_text ${shared} gpu/sizes.h gpu/codes.cl gpu/census.cl)
lk_embed(lk_stereo_walk_text ${shared} gpu/sizes.h gpu/codes.cl gpu/scan.cl gpu/walk.cl)
lk_embed(lk_stereo_filter_text ${shared} gpu/sizes.h gpu/local_regions.cl definition/regions.h
         gpu/spans.cl gpu/filters.cl gpu/speckle.cl)

lk_add_part(lk_stereo plan.c setup.c buffers.c basic.c score.c diagnose.c cpu/body.c gpu/body.c
            gpu/shape.c gpu/sgm_shape.c lk_stereo_basic_text.c lk_stereo_match_text.c
            lk_stereo_encode_text.c lk_stereo_walk_text.c lk_stereo_filter_text.c)
lk_add_vector_sources(lk_stereo_small SOURCES cpu/match.c DEFINES STEREO_SMALL)
lk_add_vector_sources(lk_stereo_narrow SOURCES cpu/match.c DEFINES STEREO_NARROW)
lk_add_vector_sources(lk_stereo_wide SOURCES cpu/match.c)
lk_add_vector_sources(lk_stereo_sgm SOURCES cpu/sgm.c DEFINES STEREO_BYTES)
lk_add_vector_sources(lk_stereo_filters SOURCES cpu/filters.c cpu/speckle.c)
