cmake_minimum_required(VERSION 3.22)
project(sweep LANGUAGES C CXX)

find_package(mcx-cl 0.1 REQUIRED)

add_executable(sweep sweep.cpp)
target_link_libraries(sweep PRIVATE mcx-cl::mcx-cl)
target_compile_definitions(sweep PRIVATE KERNEL_DIR="${mcx-cl_KERNEL_DIR}" SCENE_DIR="${mcx-cl_SCENE_DIR}")
