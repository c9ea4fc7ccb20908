# Run by every build: writes OUTPUT, a C++ file with the texts of the kernels under SOURCE, if they have changed.
# In a Git checkout, a file that differs from the last commit holds a user's edit, so it is given no text.
# Where Git cannot tell, as in a source archive, the first build's record stays: a later one must not adopt an edit.
cmake_minimum_required(VERSION 3.22)

if(EXISTS "${SOURCE}/.git")
    execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=all --no-renames cl
        WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE edited RESULT_VARIABLE status ERROR_QUIET)
endif()
if(NOT status EQUAL 0 AND EXISTS "${OUTPUT}")
    return()
endif()

set(entries "")
# The name of the checkout may hold characters that patterns give a meaning.
string(REGEX REPLACE "([][*?])" "[\\1]" folder "${SOURCE}/cl")
file(GLOB_RECURSE names RELATIVE "${SOURCE}/cl" "${folder}/*.cl" "${folder}/*.h")
list(FILTER names INCLUDE REGEX "^[A-Za-z0-9_/-]+\\.(cl|h)$")
foreach(name IN LISTS names)
    string(FIND "${edited}" "?? cl/${name}\n" untracked)
    string(FIND "${edited}" " cl/${name}\n" changed)
    set(text "")
    if(changed EQUAL -1)
        file(READ "${SOURCE}/cl/${name}" digits HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" text "${digits}")
    endif()
    if(untracked EQUAL -1)
        string(APPEND entries "        {\"${name}\", \"${text}\"},\n")
    endif()
endforeach()

file(CONFIGURE OUTPUT "${OUTPUT}" @ONLY CONTENT [[
#include "shipped_kernels.hpp"

namespace {
constexpr mcxcl::ShippedKernel files[] = {
@entries@};
}

std::span<const mcxcl::ShippedKernel> mcxcl::shipped_kernels() {
    return files;
}
]])
