set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mcx-cl contributors")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Reads the scenes and flags of MCX and MCX-CL, and writes their file formats.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It is loaded by name, which the search for shared libraries cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libcairo2)
# Not a dependency, since a GPU's driver is often installed without the package manager.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
include(CPack)
