add_test_program(input mcxcl_input)
