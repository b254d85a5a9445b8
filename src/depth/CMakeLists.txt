lk_embed(lk_depth_text definition.h depth.cl)
lk_add_part(lk_depth camera.c depth.c lk_depth_text.c)
