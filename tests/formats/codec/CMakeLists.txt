add_test_program(codec mcxcl_codec)
