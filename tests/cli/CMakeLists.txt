# Each pytest file is a test of its own, so that ctest can run them side by side.
find_program(PYTHON NAMES python3 python REQUIRED)
set(environment "${PROJECT_BINARY_DIR}/venv")
if(WIN32)
    set(environment_python "${environment}/Scripts/python")
else()
    set(environment_python "${environment}/bin/python")
endif()

add_test(NAME python_environment COMMAND "${CMAKE_COMMAND}"
    "-DPYTHON=${PYTHON}" "-DENVIRONMENT=${environment}" "-DENVIRONMENT_PYTHON=${environment_python}"
    "-DREQUIREMENTS=${PROJECT_SOURCE_DIR}/tests/requirements.txt"
    -P "${PROJECT_SOURCE_DIR}/cmake/python_environment.cmake")
set_tests_properties(python_environment PROPERTIES FIXTURES_SETUP python)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    string(REGEX REPLACE "^test_" "cli_" name "${stem}")
    add_test(NAME ${name} COMMAND "${environment_python}" -m pytest -q -p no:cacheprovider "${file}")
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED python
        ENVIRONMENT "MCX_CL_PROGRAM=${PROJECT_BINARY_DIR}/mcx-cl${CMAKE_EXECUTABLE_SUFFIX}")
endforeach()
