add_layer(transport PUBLIC mcxcl_device mcxcl_result)
target_include_directories(mcxcl_transport PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cl/transport>")
