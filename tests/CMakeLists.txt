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

add_subdirectories("${CMAKE_CURRENT_SOURCE_DIR}")
