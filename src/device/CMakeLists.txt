lk_add_part(lk_device array.c choice.c device.c plan.c)
