cmake_minimum_required(VERSION 3.22)
project(mcx-cl VERSION 0.1.0 DESCRIPTION "Monte Carlo simulation of light in voxels, on any OpenCL device"
    LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT MSVC)
    # Without contraction, shapes and kernel constants round alike on every processor.
    add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
endif()

option(BUILD_TESTING "Build the tests" ON)
option(MCXCL_PYTHON "Build the Python module; the interpreter needs nanobind" OFF)
include(cmake/layers.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_subdirectories(host)
include(cmake/install.cmake)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
