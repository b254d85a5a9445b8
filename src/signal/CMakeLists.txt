lk_add_part(lk_signal compare.c format.c plan.c setup.c stream.c tables.c window.c
            cpu/body.c cpu/fold.c cpu/plain.c cpu/sums.c gpu/body.c)
