# Only the command links this layer, so the library and the Python module need no drawing code.
find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo REQUIRED)
find_library(CAIRO_LIBRARY cairo REQUIRED)

add_layer(report PUBLIC mcxcl_output PRIVATE "${CAIRO_LIBRARY}")
target_include_directories(mcxcl_report SYSTEM PRIVATE "${CAIRO_INCLUDE_DIR}")
