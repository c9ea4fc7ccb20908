find_package(nlohmann_json 3.11 REQUIRED)
# Debian's CMake package of the NIfTI library names files that it does not ship.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_library(ZNZ_LIBRARY znz REQUIRED)

add_layer(input PUBLIC mcxcl_scene mcxcl_output
    PRIVATE mcxcl_codec nlohmann_json::nlohmann_json "${NIFTI_LIBRARY}" "${ZNZ_LIBRARY}")
target_include_directories(mcxcl_input SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
