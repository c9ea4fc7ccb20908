find_package(OpenCL REQUIRED)

add_layer(device PUBLIC mcxcl_support PRIVATE OpenCL::OpenCL)
target_include_directories(mcxcl_device PRIVATE private)

# Through these links, a program built outside the checkout still reads the checkout's own kernels and scenes.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/mcx-cl")
foreach(folder cl data)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/mcx-cl/${folder}"
        RESULT link_result SYMBOLIC)
endforeach()
