# The layers below the command line, for find_package(mcx-cl).
include(CMakePackageConfigHelpers)

set(header_folder "${CMAKE_INSTALL_INCLUDEDIR}/mcx-cl")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/mcx-cl")
set(kernel_folder "${share}/mcx-cl/cl")
set(scene_folder "${share}/mcx-cl/data")

add_library(mcxcl INTERFACE)
target_link_libraries(mcxcl INTERFACE mcxcl_input mcxcl_output mcxcl_transport)
target_compile_features(mcxcl INTERFACE cxx_std_20)
set_target_properties(mcxcl PROPERTIES EXPORT_NAME mcx-cl)
install(TARGETS mcxcl EXPORT library INCLUDES DESTINATION "${header_folder}")

foreach(layer support scene result device transport codec output input)
    get_target_property(folder mcxcl_${layer} SOURCE_DIR)
    file(GLOB headers CONFIGURE_DEPENDS "${folder}/*.hpp")
    install(TARGETS mcxcl_${layer} EXPORT library)
    install(FILES ${headers} DESTINATION "${header_folder}")
endforeach()
install(FILES cl/transport/shared.h DESTINATION "${header_folder}")

configure_package_config_file(cmake/mcx-cl-config.cmake.in mcx-cl-config.cmake
    INSTALL_DESTINATION "${package_folder}" PATH_VARS kernel_folder scene_folder)
write_basic_package_version_file(mcx-cl-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT library NAMESPACE mcx-cl:: FILE mcx-cl-targets.cmake DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/mcx-cl-config.cmake" "${PROJECT_BINARY_DIR}/mcx-cl-config-version.cmake"
    DESTINATION "${package_folder}")
