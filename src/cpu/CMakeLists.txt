lk_add_part(lk_cpu isa.c pool.c quota.c)
