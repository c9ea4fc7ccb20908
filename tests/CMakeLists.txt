find_package(Catch2 REQUIRED)

add_library(test_main STATIC catch_main.cpp)
target_include_directories(test_main PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(test_main PUBLIC CATCH_MAJOR_VERSION=${Catch2_VERSION_MAJOR})
target_link_libraries(test_main PUBLIC Catch2::Catch2)

# Makes the current folder the test program `test_<name>`; further arguments are the libraries it tests.
function(add_test_program name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE test_main ${ARGN})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
endfunction()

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

# Each pytest file of the current folder is a test `<prefix>_<name>`, so that ctest can run them side by side.
function(add_pytest_files prefix)
    file(GLOB files CONFIGURE_DEPENDS test_*.py)
    foreach(file IN LISTS files)
        cmake_path(GET file STEM stem)
        string(REGEX REPLACE "^test_" "${prefix}_" name "${stem}")
        add_test(NAME ${name} COMMAND "${environment_python}" -m pytest -q -p no:cacheprovider "${file}")
        set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED python ENVIRONMENT
            "MCX_CL_PROGRAM=${PROJECT_BINARY_DIR}/mcx-cl${CMAKE_EXECUTABLE_SUFFIX};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
    endforeach()
endfunction()

add_subdirectories("${CMAKE_CURRENT_SOURCE_DIR}")
