add_test_program(report mcxcl_report)
