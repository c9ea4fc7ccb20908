add_test_program(device mcxcl_device)

# Oclgrind has memory of its own, as a graphics card has, so transfers take that path there.
find_program(OCLGRIND oclgrind)
if(OCLGRIND)
    add_test(NAME device_under_oclgrind COMMAND "${OCLGRIND}" --check-api --data-races $<TARGET_FILE:test_device> [transfer])
    set_tests_properties(device_under_oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "data race;Invalid;error detected")
endif()

# tests/cli/test_refusals.py loads this in front of the real driver.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    find_package(OpenCL REQUIRED)
    add_library(refusing_driver MODULE driver/refusing_driver.cpp)
    target_include_directories(refusing_driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
    target_link_libraries(refusing_driver PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(refusing_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
