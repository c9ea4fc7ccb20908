add_pytest_files(installation)
# It is among the longest, so it should not start last.
set_tests_properties(installation_pip PROPERTIES COST 1000)
