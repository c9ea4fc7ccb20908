# What `cmake --install`, CPack and pip put where. No installed file holds the prefix, so the tree can be moved.
include(GNUInstallDirs)

# The program finds its kernels at ../share/mcx-cl, so these two folders are not for the packager to choose.
set(program_folder bin)
set(share share)
if(SKBUILD)
    set(program_folder "${SKBUILD_SCRIPTS_DIR}")
    set(share "${SKBUILD_DATA_DIR}/share")
endif()

set(manuals "${PROJECT_BINARY_DIR}/manuals")
add_custom_command(OUTPUT "${manuals}/mcx-cl.1" "${manuals}/mcx-cl" "${manuals}/_mcx-cl"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${manuals}"
    COMMAND mcx-cl --man > "${manuals}/mcx-cl.1"
    COMMAND mcx-cl --completion bash > "${manuals}/mcx-cl"
    COMMAND mcx-cl --completion zsh > "${manuals}/_mcx-cl"
    DEPENDS mcx-cl COMMENT "Writing the man page and the shell completions" VERBATIM)
add_custom_target(man_and_completion ALL DEPENDS "${manuals}/mcx-cl.1")

install(TARGETS mcx-cl DESTINATION "${program_folder}")
install(DIRECTORY cl data DESTINATION "${share}/mcx-cl")
install(FILES "${manuals}/mcx-cl.1" DESTINATION "${share}/man/man1")
install(FILES "${manuals}/mcx-cl" DESTINATION "${share}/bash-completion/completions")
install(FILES "${manuals}/_mcx-cl" DESTINATION "${share}/zsh/site-functions")
install(DIRECTORY docs examples DESTINATION "${share}/doc/mcx-cl")
install(FILES README.md DESTINATION "${share}/doc/mcx-cl")
install(FILES LICENSE DESTINATION "${share}/doc/mcx-cl" RENAME copyright)

if(SKBUILD)
    # The module has kernels of its own, since pip may put it anywhere relative to the program.
    install(TARGETS _core DESTINATION mcx_cl)
    install(DIRECTORY cl data DESTINATION mcx_cl/share/mcx-cl)
else()
    include(cmake/library_package.cmake)
    include(cmake/debian_package.cmake)
endif()
