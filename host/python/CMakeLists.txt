if(NOT MCXCL_PYTHON)
    return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(_core SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(_core PRIVATE mcxcl_commands mcxcl_input mcxcl_transport nlohmann_json::nlohmann_json)
# Binding code is compiled for size, which would leave the loops over voxels without vector instructions.
set_source_files_properties(arrays.cpp PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O3>"
    SKIP_UNITY_BUILD_INCLUSION ON)
# nanobind's own files are not written to be compiled as one, nor for our warnings and linter.
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-w>")

# With build/python on its path, Python imports the package as it is in the checkout.
set(package "${PROJECT_BINARY_DIR}/python/mcx_cl")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS mcx_cl/*.py mcx_cl/*.pyi mcx_cl/py.typed)
foreach(link IN LISTS modules ITEMS "${PROJECT_BINARY_DIR}/share")
    cmake_path(GET link FILENAME name)
    file(CREATE_LINK "${link}" "${package}/${name}" RESULT link_result SYMBOLIC)
endforeach()
