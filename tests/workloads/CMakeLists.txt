add_test_program(workloads mcxcl_workloads)
target_include_directories(test_workloads PRIVATE ../device)
