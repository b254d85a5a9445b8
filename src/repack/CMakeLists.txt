lk_embed(lk_repack_text definition.h repack.cl)
lk_add_part(lk_repack repack.c block.c gpu.c lk_repack_text.c)
lk_add_vector_sources(lk_repack_block SOURCES block.c)
