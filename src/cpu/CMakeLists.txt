lk_add_part(lk_cpu attempt.c isa.c pool.c quota.c room.c)
