add_pytest_files(cli)
