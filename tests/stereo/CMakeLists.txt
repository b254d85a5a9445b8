add_test(NAME stereo_agree COMMAND stereo_agree)
