# Adds every folder below `parent` that has a CMakeLists.txt.
function(add_subdirectories parent)
    file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# Makes the current folder the library `mcxcl_<name>`; further arguments go to target_link_libraries.
# A layer sees only the headers of the layers it links, so the build enforces who may use whom.
function(add_layer name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(mcxcl_${name} STATIC ${sources})
    target_include_directories(mcxcl_${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
    target_link_libraries(mcxcl_${name} ${ARGN})
endfunction()
