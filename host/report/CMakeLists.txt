# Only the command links this layer, so the library and the Python module need no drawing code.
find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo REQUIRED)

add_layer(report PUBLIC mcxcl_output PRIVATE ${CMAKE_DL_LIBS})
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)  # see cairo_imports.hpp
    find_library(CAIRO_LIBRARY cairo REQUIRED)
    target_link_libraries(mcxcl_report PRIVATE "${CAIRO_LIBRARY}")
endif()
target_include_directories(mcxcl_report SYSTEM PRIVATE "${CAIRO_INCLUDE_DIR}")
