add_executable(atomic_rate atomic_rate.cpp)
target_link_libraries(atomic_rate PRIVATE mcxcl_device)
set_target_properties(atomic_rate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_pytest_files(bench)
