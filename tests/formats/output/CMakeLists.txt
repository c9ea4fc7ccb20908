add_test_program(output mcxcl_output)
