set(shared definition/samples.h definition/passes.h definition/rows.h gpu/launch.h gpu/share.cl)
lk_embed(lk_signal_basic_text ${shared} gpu/centre.cl gpu/basic.cl gpu/fold.cl)
lk_embed(lk_signal_convert_text ${shared} gpu/fetch.cl gpu/convert.cl)
lk_embed(lk_signal_transform_text ${shared} gpu/fetch.cl gpu/centre.cl gpu/team.cl twiddles.h
         butterflies.h gpu/source.cl gpu/sink.cl gpu/transform.cl gpu/fold.cl)

lk_add_part(lk_signal compare.c format.c plan.c push.c setup.c stream.c tables.c window.c
            cpu/body.c cpu/fold.c cpu/grid.c cpu/plain.c cpu/sums.c cpu/tuned.c
            gpu/body.c gpu/chain.c gpu/launch.c gpu/send.c gpu/shape.c gpu/text.c
            lk_signal_basic_text.c lk_signal_convert_text.c lk_signal_transform_text.c)
lk_add_vector_sources(lk_signal_vector SOURCES cpu/kernels.c)

# GCC would pack a plain pass's scattered roots into vectors, which takes longer than it saves.
set_source_files_properties(tables.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
