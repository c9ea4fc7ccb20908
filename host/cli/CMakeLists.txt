add_subdirectory(commands)

find_package(cxxopts REQUIRED)
add_layer(cli PUBLIC mcxcl_input mcxcl_output mcxcl_transport mcxcl_commands PRIVATE mcxcl_report cxxopts::cxxopts)

add_executable(mcx-cl main.cpp)
target_link_libraries(mcx-cl PRIVATE mcxcl_cli)
if(TARGET mcx-cl-mpi)
    add_dependencies(mcx-cl mcx-cl-mpi)
endif()
set_target_properties(mcx-cl PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
