lk_add_part(lk_core array.c base.c status.c)
