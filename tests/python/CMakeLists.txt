if(MCXCL_PYTHON)
    add_pytest_files(python)
endif()
