add_test_program(result mcxcl_result)
