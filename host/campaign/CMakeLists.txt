find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_layer(campaign PUBLIC mcxcl_transport PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(mcxcl_campaign SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(mcxcl_campaign PRIVATE MPI_MODULE="mcx-cl-mpi${CMAKE_SHARED_MODULE_SUFFIX}")

set(shipped "${CMAKE_CURRENT_BINARY_DIR}/shipped_kernels.cpp")
add_custom_target(shipped_kernels BYPRODUCTS "${shipped}" COMMENT "Noting the shipped kernels" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${shipped}"
    -P "${PROJECT_SOURCE_DIR}/cmake/shipped_kernels.cmake")
add_dependencies(mcxcl_campaign shipped_kernels)
target_sources(mcxcl_campaign PRIVATE "${shipped}")
set_source_files_properties("${shipped}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# MPI is a module of its own, which only a run under mpirun loads.
option(MCXCL_MPI "Build the MPI module if MPI is installed" ON)
if(MCXCL_MPI AND UNIX AND NOT SKBUILD)
    find_package(MPI QUIET COMPONENTS C)
endif()
if(MCXCL_MPI AND MPI_C_FOUND)
    add_library(mcx-cl-mpi MODULE mpi/mpi_network.cpp)
    target_include_directories(mcx-cl-mpi PRIVATE .)
    target_compile_definitions(mcx-cl-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    target_link_libraries(mcx-cl-mpi PRIVATE MPI::MPI_C)
    set_target_properties(mcx-cl-mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
        INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS mcx-cl-mpi LIBRARY DESTINATION lib/mcx-cl)
endif()
