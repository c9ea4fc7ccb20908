# See "Fuzzing the readers" in docs/scenes.md.
option(MCXCL_FUZZ "Build the libFuzzer harness; needs Clang" OFF)
if(MCXCL_FUZZ)
    add_executable(fuzz_input fuzz_input.cpp "${PROJECT_SOURCE_DIR}/host/cli/flag_forms.cpp")
    target_include_directories(fuzz_input PRIVATE "${PROJECT_SOURCE_DIR}/host/cli")
    target_link_libraries(fuzz_input PRIVATE mcxcl_input)
    target_link_options(fuzz_input PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_input PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
