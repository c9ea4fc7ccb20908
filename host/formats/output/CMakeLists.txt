add_layer(output PUBLIC mcxcl_result mcxcl_codec)

# Only the declarations of the NIfTI headers are used.
find_path(NIFTI_INCLUDE_DIR nifti2.h PATH_SUFFIXES nifti REQUIRED)
target_include_directories(mcxcl_output SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
