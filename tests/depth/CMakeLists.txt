lk_add_test(depth SOURCES test_depth.c LIBRARIES test_subjects)
