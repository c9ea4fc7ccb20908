find_package(nlohmann_json 3.11 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibLZMA 5.4 REQUIRED)

add_layer(codec PUBLIC mcxcl_support nlohmann_json::nlohmann_json PRIVATE ZLIB::ZLIB LibLZMA::LibLZMA)

# For libraries that install no CMake package.
function(link_to_codec library header)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
    target_link_libraries(mcxcl_codec PRIVATE "${${library}_LIBRARY}")
    target_include_directories(mcxcl_codec SYSTEM PRIVATE "${${library}_INCLUDE_DIR}")
endfunction()

link_to_codec(isal isa-l/igzip_lib.h)
link_to_codec(lz4 lz4.h)
link_to_codec(modpbase64 modp_b64.h)
